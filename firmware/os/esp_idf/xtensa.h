/* The Xtensa chips sample with a CCOMPARE register, of which each core has its own. */
#ifndef FIRMPROF_OS_ESP_IDF_XTENSA_H
#define FIRMPROF_OS_ESP_IDF_XTENSA_H

#include "soc/soc.h"
#if __has_include("xtensa_api.h")
#include "xtensa_api.h"
#else
#include "xtensa/xtensa_api.h"
#endif

#if defined(CONFIG_IDF_TARGET_ESP32S2)
#include "soc/dport_reg.h"
#define FIRMPROF_KEEP_CLOCK() REG_SET_BIT(DPORT_CPU_PER_CONF_REG, DPORT_CPU_WAIT_MODE_FORCE_ON)
#elif defined(CONFIG_IDF_TARGET_ESP32S3)
#include "soc/system_reg.h"
#define FIRMPROF_KEEP_CLOCK() REG_SET_BIT(SYSTEM_CPU_PER_CONF_REG, SYSTEM_CPU_WAIT_MODE_FORCE_ON)
#else
#define FIRMPROF_KEEP_CLOCK() ((void)0)
#endif

#if FIRMPROF_TIMER_NUMBER == 1 && defined(CONFIG_FREERTOS_CORETIMER_1)
#error "at level 3 firmprof needs CCOMPARE1, which is the tick: choose CONFIG_FREERTOS_CORETIMER_0"
#endif

#define FIRMPROF_DEFAULT_TIMER FIRMPROF_TIMER_CCOMPARE
#ifndef FIRMPROF_TIMER_HZ
#define FIRMPROF_TIMER_HZ FIRMPROF_CPU_HZ
#endif

extern char firmprof_handler_stacks[] __asm__("port_IntStack");

FIRMPROF_INLINE uint32_t firmprof_handler_stack_top(void)
{
    return (uint32_t)(uintptr_t)firmprof_handler_stacks +
           (firmprof_arch_core() + 1) * configISR_STACK_SIZE;
}

/* A task's first frame has no link, which ends the walk. */
FIRMPROF_INLINE uint32_t firmprof_task_preamble(void)
{
    return 0;
}

/* The dispatcher links a handler to the interrupted task, which is not its caller. Its frame is at
 * the top, or with CONFIG_FREERTOS_FPU_IN_ISR a word below. */
FIRMPROF_INLINE bool firmprof_os_is_exit(const struct firmprof_task *task,
                                         struct firmprof_frame frame, uint32_t top)
{
    (void)top;
    return !task->id && task->stack.start + task->stack.size - frame.sp <= FIRMPROF_SAVE_AREA + 4;
}

#if FIRMPROF_TIMER_NUMBER == 1
/* The dispatcher has spilled the windows, and left the frame's address in this level's EXCSAVE. */
FIRMPROF_IN_SAMPLER static void firmprof_dispatched(void *unused)
{
    const XtExcFrame *frame;
    (void)unused;
    __asm__ volatile("rsr %0, excsave3" : "=r"(frame));
    const struct firmprof_registers registers = {(uint32_t)frame->pc, (uint32_t)frame->ps, 1,
                                                 (const uint32_t *)(const void *)&frame->a0};
    firmprof_sample(&registers);
}
#endif

FIRMPROF_INLINE bool firmprof_os_attach_timer(void)
{
    uint32_t enabled;
    __asm__ volatile("rsr %0, intenable" : "=r"(enabled));
    if (enabled >> FIRMPROF_TIMER_IRQ & 1)
        return false;
    FIRMPROF_KEEP_CLOCK(); /* or an idle core's clock is gated */
#if FIRMPROF_TIMER_NUMBER == 1
    xt_set_interrupt_handler(FIRMPROF_TIMER_IRQ, firmprof_dispatched, NULL);
#endif
    return true;
}

#endif
