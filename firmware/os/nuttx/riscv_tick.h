/* Shares the machine timer with NuttX's tick. The kernel sets its next deadline inside its handler,
 * so the port reads it back when that returns. */
#ifndef FIRMPROF_OS_NUTTX_RISCV_TICK_H
#define FIRMPROF_OS_NUTTX_RISCV_TICK_H

#include <irq/irq.h>

#if defined(CONFIG_SCHED_TICKLESS) || defined(CONFIG_HRTIMER)
#error "to share the machine timer, firmprof needs CONFIG_SCHED_TICKLESS and CONFIG_HRTIMER off"
#elif defined(CONFIG_ARCH_USE_S_MODE) || defined(CONFIG_ARCH_MINIMAL_VECTORTABLE)
#error "firmprof needs CONFIG_ARCH_USE_S_MODE and CONFIG_ARCH_MINIMAL_VECTORTABLE off"
#endif

#define FIRMPROF_TIMER_MTIME ((FIRMPROF_TIMER_BASE) + 0xBFF8u)
#define FIRMPROF_TIMER_MTIMECMP ((FIRMPROF_TIMER_BASE) + 0x4000u + 8 * FIRMPROF_CSR_READ(mhartid))

#include "../shared_timer.h"

static xcpt_t firmprof_kernel_tick;

FIRMPROF_IN_SAMPLER static int firmprof_tick_interrupt(int irq, void *context, void *argument)
{
    struct firmprof_shared_timer *timer = firmprof_shared_timer();
    if (!timer->clock)
        return firmprof_kernel_tick(irq, context, argument);

    uint64_t now = firmprof_timer_read(FIRMPROF_MTIME);
    /* A sample that fell due during the tick's trap waits for its own: here it would seem to have
     * come with no latency, and every other sample would then count as held off. */
    if (now >= timer->sample && timer->sample <= timer->tick)
        firmprof_sample(context);
    if (now >= timer->tick) {
        firmprof_kernel_tick(irq, context, argument);
        if (timer->clock) { /* unless a watchdog has just stopped the run */
            timer->tick = firmprof_timer_read(FIRMPROF_MTIMECMP);
            firmprof_timer_compare(timer->sample, timer->tick);
        }
    }
    return 0;
}

/* Stays in place after a run, since another hart may be inside it. */
FIRMPROF_INLINE bool firmprof_tick_intercept(struct firmprof_shared_timer *timer)
{
    struct irq_info_s *vector = &g_irqvector[RISCV_IRQ_MTIMER];
    if (!firmprof_kernel_tick) {
        firmprof_kernel_tick = vector->handler;
        firmprof_arch_fence();
        vector->handler = firmprof_tick_interrupt;
    }
    /* Under SMP a hart may have no tick. */
    const uint32_t machine_timer = 0x80;
    bool ticks = FIRMPROF_CSR_READ(mie) & machine_timer;
    timer->tick = ticks ? firmprof_timer_read(FIRMPROF_MTIMECMP) : UINT64_MAX;
    FIRMPROF_CSR(csrs, mie, machine_timer);
    return true;
}

FIRMPROF_INLINE bool firmprof_tick_borrow(struct firmprof_shared_timer *timer)
{
    (void)timer;
    return true;
}

FIRMPROF_INLINE bool firmprof_tick_release(struct firmprof_shared_timer *timer)
{
    (void)timer;
    return true;
}

#endif
