/* The RISC-V chips sample from a handler of the SDK's, whose trap code must move the hardware's
 * stack guard. The firmware is linked with --wrap=_global_interrupt_handler. */
#ifndef FIRMPROF_OS_ESP_IDF_RISCV_H
#define FIRMPROF_OS_ESP_IDF_RISCV_H

#include "esp_intr_alloc.h"

#if FIRMPROF_CORES == 1
#define FIRMPROF_DEFAULT_TIMER "os/esp_idf/systimer.h"
#else
#define FIRMPROF_DEFAULT_TIMER "os/esp_idf/timer_group.h"
#endif

/* The timer's: the calling core's interrupt source, or -1 if it has no timer. */
FIRMPROF_INLINE int firmprof_timer_source(void);

extern const uint32_t firmprof_handler_stack_tops[FIRMPROF_CORES] __asm__("xIsrStackTop");

FIRMPROF_INLINE uint32_t firmprof_handler_stack_top(void)
{
    return firmprof_handler_stack_tops[firmprof_arch_core()];
}

/* Since 5.0, a task's first function has no return address instead. */
FIRMPROF_INLINE uint32_t firmprof_task_preamble(void)
{
#if ESP_IDF_VERSION < ESP_IDF_VERSION_VAL(5, 0, 0)
    extern char _thread_local_start[], _thread_local_end[];
    return ((uint32_t)(_thread_local_end - _thread_local_start) + 15) & ~15u;
#else
    return 0;
#endif
}

FIRMPROF_INLINE bool firmprof_os_is_exit(const struct firmprof_task *task,
                                         struct firmprof_frame frame, uint32_t top)
{
    return firmprof_leaves_stack_empty(task, frame, top) ||
           (!frame.address && ESP_IDF_VERSION >= ESP_IDF_VERSION_VAL(5, 0, 0));
}

/* The stack pointer of each core's innermost dispatch. */
static volatile uint32_t firmprof_dispatch_sp[FIRMPROF_CORES];

void __real__global_interrupt_handler(intptr_t sp, int cause);
void __wrap__global_interrupt_handler(intptr_t sp, int cause);

/* In a section of its own, so that firmware which never starts a run links nothing else. */
FIRMPROF_FUNCTION __attribute__((used, section(FIRMPROF_SAMPLER_SECTION ".dispatch"))) void
__wrap__global_interrupt_handler(intptr_t sp, int cause)
{
    volatile uint32_t *innermost = &firmprof_dispatch_sp[firmprof_arch_core()];
    uint32_t outer = *innermost;
    *innermost = (uint32_t)sp;
    __real__global_interrupt_handler(sp, cause);
    *innermost = outer;
}

/* A nested interrupt is dispatched just below its frame. Any other has moved to the handlers'
 * stack, and left its frame's address in the first word of the task's block. */
FIRMPROF_IN_SAMPLER static void firmprof_dispatched(void *unused)
{
    uint32_t frame = firmprof_dispatch_sp[firmprof_arch_core()];
    (void)unused;
    if (frame == firmprof_handler_stack_top())
        frame = *(const firmprof_any_word *)firmprof_current_tcbs[firmprof_arch_core()];
    firmprof_sample((const struct firmprof_registers *)(uintptr_t)frame);
}

/* Level 3 is the highest at which the SDK runs C. The interrupt is kept for later runs. */
FIRMPROF_INLINE bool firmprof_os_attach_timer(void)
{
#ifdef CONFIG_FIRMPROF_TABLE_IN_FLASH
    const int flags = ESP_INTR_FLAG_LEVEL3;
#else
    const int flags = ESP_INTR_FLAG_LEVEL3 | ESP_INTR_FLAG_IRAM;
#endif
    static intr_handle_t handles[FIRMPROF_CORES];
    intr_handle_t *handle = &handles[firmprof_arch_core()];
    int source = firmprof_timer_source();
    return *handle || (source >= 0 &&
                       esp_intr_alloc(source, flags, firmprof_dispatched, NULL, handle) == ESP_OK);
}

#endif
