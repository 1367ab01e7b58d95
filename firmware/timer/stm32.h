/* Any STM32 TIMx. It uses the update event alone, which the basic timers TIM6 and TIM7 have too. */
#ifndef FIRMPROF_TIMER_STM32_H
#define FIRMPROF_TIMER_STM32_H

#if !defined(FIRMPROF_TIMER_BASE) || !defined(FIRMPROF_TIMER_IRQ) || !defined(FIRMPROF_TIMER_HZ)
#error "an STM32 timer needs FIRMPROF_TIMER_BASE, FIRMPROF_TIMER_IRQ and FIRMPROF_TIMER_HZ"
#endif

/* 32 for a timer that has them, such as TIM2 and TIM5 on most parts. */
#ifndef FIRMPROF_TIMER_BITS
#define FIRMPROF_TIMER_BITS 16
#endif

/* About how fast to count. Slower measures longer masked spans, and the sampler's cost less well.
 */
#ifndef FIRMPROF_TIMER_COUNT_HZ
#define FIRMPROF_TIMER_COUNT_HZ (FIRMPROF_TIMER_BITS == 32 ? 50000000u : 1000000u)
#endif

/* A statement that turns the timer's clock on, such as __HAL_RCC_TIM7_CLK_ENABLE(). */
#ifndef FIRMPROF_TIMER_CLOCK_ON
#define FIRMPROF_TIMER_CLOCK_ON
#endif

#include "../arch/cortex_m/nvic.h"
#include "narrow.h"

struct firmprof_stm32_timer {
    uint32_t cr1, cr2, smcr, dier, sr, egr, ccmr1, ccmr2, ccer, cnt, psc, arr;
};

#define FIRMPROF_TIM ((volatile struct firmprof_stm32_timer *)(FIRMPROF_TIMER_BASE))

/* Fails if the timer is running, has no clock, or has fewer bits than it is said to. */
FIRMPROF_INLINE uint32_t firmprof_timer_start(uint32_t rate)
{
    const uint32_t enable = 1, only_overflow_interrupts = 4, update = 1, hz = FIRMPROF_TIMER_HZ;
    (void)rate;
    FIRMPROF_TIMER_CLOCK_ON;
    if (FIRMPROF_TIM->cr1 & enable)
        return 0;
    FIRMPROF_TIM->cr1 = only_overflow_interrupts;
    FIRMPROF_TIM->arr = FIRMPROF_TIMER_MASK;
    if (FIRMPROF_TIM->arr != FIRMPROF_TIMER_MASK)
        return 0;
    uint32_t prescaler = (hz - 1) / (FIRMPROF_TIMER_COUNT_HZ)&0xFFFF;
    FIRMPROF_TIM->psc = prescaler;
    FIRMPROF_TIM->egr = update; /* loads the prescaler and clears the count */
    FIRMPROF_TIM->sr = 0;
    FIRMPROF_TIM->dier = update;
    FIRMPROF_TIM->cr1 = only_overflow_interrupts | enable;
    firmprof_nvic_enable(FIRMPROF_TIMER_IRQ);
    return hz / (prescaler + 1);
}

/* The interrupt is due when the count wraps to zero. */
FIRMPROF_INLINE int32_t firmprof_timer_late(void)
{
    return firmprof_narrow_late(FIRMPROF_TIM->cnt);
}

FIRMPROF_INLINE bool firmprof_timer_fell_due(void)
{
    return FIRMPROF_TIM->sr & 1;
}

FIRMPROF_INLINE void firmprof_timer_arm(uint32_t ticks)
{
    FIRMPROF_TIM->cnt = (FIRMPROF_TIM->cnt - ticks) & FIRMPROF_TIMER_MASK;
    FIRMPROF_TIM->sr = 0;
    if (FIRMPROF_UNLIKELY(firmprof_timer_late() >= 0))
        firmprof_nvic_set(FIRMPROF_NVIC_PEND, FIRMPROF_TIMER_IRQ);
}

FIRMPROF_INLINE void firmprof_timer_stop(void)
{
    FIRMPROF_TIM->cr1 = 0;
    FIRMPROF_TIM->dier = 0;
    firmprof_nvic_disable(FIRMPROF_TIMER_IRQ);
}

#endif
