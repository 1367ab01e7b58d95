/* Arm's CMSDK APB timer: 32 bits, counting down. */
#ifndef FIRMPROF_TIMER_CMSDK_H
#define FIRMPROF_TIMER_CMSDK_H

#include "../arch/cortex_m/nvic.h"
#include "../contract/timer.h"

#if !defined(FIRMPROF_TIMER_BASE) || !defined(FIRMPROF_TIMER_IRQ) || !defined(FIRMPROF_TIMER_HZ)
#error "the CMSDK timer needs FIRMPROF_TIMER_BASE, FIRMPROF_TIMER_IRQ and FIRMPROF_TIMER_HZ"
#endif

#define FIRMPROF_TIMER_MAX_TICKS 0x7FFFFFFFu

struct firmprof_cmsdk_timer {
    uint32_t control, value, reload, interrupt;
};

#define FIRMPROF_CMSDK ((volatile struct firmprof_cmsdk_timer *)(FIRMPROF_TIMER_BASE))

/* It reloads with all ones, so the count runs on below zero. */
FIRMPROF_INLINE uint32_t firmprof_timer_start(uint32_t rate)
{
    const uint32_t enable = 1, interrupt_enable = 8;
    (void)rate;
    FIRMPROF_CMSDK->reload = FIRMPROF_CMSDK->value = UINT32_MAX;
    FIRMPROF_CMSDK->interrupt = 1;
    FIRMPROF_CMSDK->control = enable | interrupt_enable;
    firmprof_nvic_enable(FIRMPROF_TIMER_IRQ);
    return FIRMPROF_TIMER_HZ;
}

FIRMPROF_INLINE int32_t firmprof_timer_late(void)
{
    return (int32_t)-FIRMPROF_CMSDK->value;
}

FIRMPROF_INLINE void firmprof_timer_arm(uint32_t ticks)
{
    FIRMPROF_CMSDK->interrupt = 1;
    int32_t left = (int32_t)(ticks + FIRMPROF_CMSDK->value);
    FIRMPROF_CMSDK->value = left > 0 ? (uint32_t)left : 1;
}

FIRMPROF_INLINE void firmprof_timer_stop(void)
{
    FIRMPROF_CMSDK->control = 0;
    firmprof_nvic_disable(FIRMPROF_TIMER_IRQ);
}

#endif
