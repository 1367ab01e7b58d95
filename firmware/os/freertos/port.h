/* FreeRTOS on Cortex-M and RISC-V, on one core or SMP. docs/freertos.md is the guide. */
#ifndef FIRMPROF_OS_FREERTOS_PORT_H
#define FIRMPROF_OS_FREERTOS_PORT_H

#include "FreeRTOS.h"
#include "task.h"

#include "tcb.h"

#define FIRMPROF_OS_SOURCE "os/freertos/control.c"

#if defined(configNUMBER_OF_CORES) && configNUMBER_OF_CORES > 1
#if FIRMPROF_CORES != configNUMBER_OF_CORES
#error "set FIRMPROF_CORES to configNUMBER_OF_CORES"
#endif
extern TaskHandle_t volatile pxCurrentTCBs[configNUMBER_OF_CORES];
#define FIRMPROF_CURRENT_TCB pxCurrentTCBs[firmprof_arch_core()]
#elif defined(configNUM_CORES) && configNUM_CORES > 1
#error "for SMP, firmprof needs FreeRTOS V11 or later, which has configNUMBER_OF_CORES"
#elif FIRMPROF_CORES > 1
#error "this FreeRTOS runs on one core: set FIRMPROF_CORES to 1, or configNUMBER_OF_CORES to match"
#else
extern TaskHandle_t volatile pxCurrentTCB;
#define FIRMPROF_CURRENT_TCB pxCurrentTCB
#endif

#if !defined(configOVERRIDE_DEFAULT_TICK_CONFIGURATION) ||                                         \
    !configOVERRIDE_DEFAULT_TICK_CONFIGURATION
#define FIRMPROF_OS_OWNS_SYSTICK 1
#endif
#if defined(__riscv) && defined(configMTIME_BASE_ADDRESS) && configMTIME_BASE_ADDRESS != 0
#undef FIRMPROF_DEFAULT_TIMER
#define FIRMPROF_DEFAULT_TIMER "os/freertos/riscv_tick.h"
#endif

FIRMPROF_INLINE uint32_t firmprof_os_current_task(void)
{
    struct firmprof_task task = {0, {0, 0}, NULL};
    const void *tcb = FIRMPROF_CURRENT_TCB;
    if (tcb)
        firmprof_freertos_describe(tcb, &task);
    return firmprof_id_if_caller(&task);
}

/* The kernel names a current task long before it runs one. */
FIRMPROF_INLINE bool *firmprof_scheduler_seen(void)
{
    static bool seen[FIRMPROF_CORES];
    return &seen[FIRMPROF_CORES > 1 ? firmprof_arch_core() : 0];
}

FIRMPROF_INLINE bool firmprof_os_attach_timer(void)
{
    *firmprof_scheduler_seen() |= firmprof_os_current_task() != 0;
    return true;
}

FIRMPROF_INLINE void firmprof_os_task(const struct firmprof_registers *registers,
                                      struct firmprof_task *task)
{
    const void *tcb = FIRMPROF_CURRENT_TCB;
    if (!tcb || firmprof_arch_interrupt(registers))
        return;
    firmprof_freertos_describe(tcb, task);

    bool *seen = firmprof_scheduler_seen();
    if (FIRMPROF_UNLIKELY(!*seen)) {
        *seen = firmprof_is_on_stack(task, firmprof_interrupted_sp(registers));
        if (!*seen)
            task->id = task->stack.start = task->stack.size = 0;
    }
}

FIRMPROF_INLINE bool firmprof_os_is_exit(const struct firmprof_task *task,
                                         struct firmprof_frame frame, uint32_t top)
{
    return firmprof_leaves_stack_empty(task, frame, top);
}

#endif
