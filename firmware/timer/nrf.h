/* A TIMER of Nordic's nRF51, nRF52, nRF53 and nRF91. */
#ifndef FIRMPROF_TIMER_NRF_H
#define FIRMPROF_TIMER_NRF_H

#ifndef FIRMPROF_TIMER_BASE
#error "an nRF timer needs FIRMPROF_TIMER_BASE, such as 0x4000A000 for TIMER2"
#endif

/* A peripheral's address holds its interrupt's number. */
#ifndef FIRMPROF_TIMER_IRQ
#define FIRMPROF_TIMER_IRQ ((uint32_t)(FIRMPROF_TIMER_BASE) >> 12 & 0xFF)
#endif

/* Before the prescaler. */
#ifndef FIRMPROF_TIMER_HZ
#define FIRMPROF_TIMER_HZ 16000000u
#endif

/* On the nRF51 only TIMER0 has 32. */
#ifndef FIRMPROF_TIMER_BITS
#define FIRMPROF_TIMER_BITS (__ARM_ARCH == 6 && (FIRMPROF_TIMER_BASE) != 0x40008000u ? 16 : 32)
#endif

/* The clock is halved this many times. More measures longer masked spans with 16 bits. */
#ifndef FIRMPROF_TIMER_PRESCALER
#define FIRMPROF_TIMER_PRESCALER (FIRMPROF_TIMER_BITS == 32 ? 1 : 4)
#endif

#include "../arch/cortex_m/nvic.h"
#include "narrow.h"

enum {
    FIRMPROF_NRF_START = 0x000,
    FIRMPROF_NRF_STOP = 0x004,
    FIRMPROF_NRF_CLEAR = 0x00C,
    FIRMPROF_NRF_CAPTURE1 = 0x044,
    FIRMPROF_NRF_COMPARED0 = 0x140,
    FIRMPROF_NRF_SHORTS = 0x200,
    FIRMPROF_NRF_INTENSET = 0x304,
    FIRMPROF_NRF_INTENCLR = 0x308,
    FIRMPROF_NRF_MODE = 0x504,
    FIRMPROF_NRF_BITMODE = 0x508,
    FIRMPROF_NRF_PRESCALER = 0x510,
    FIRMPROF_NRF_CC0 = 0x540,
    FIRMPROF_NRF_CC1 = 0x544,
    FIRMPROF_NRF_INTERRUPT0 = 1 << 16
};

#define FIRMPROF_NRF(name) FIRMPROF_REGISTER((FIRMPROF_TIMER_BASE) + FIRMPROF_NRF_##name)

/* Fails if one of the timer's interrupts is enabled already. */
FIRMPROF_INLINE uint32_t firmprof_timer_start(uint32_t rate)
{
    (void)rate;
    if (FIRMPROF_NRF(INTENSET))
        return 0;
    FIRMPROF_NRF(STOP) = 1;
    FIRMPROF_NRF(CLEAR) = 1;
    FIRMPROF_NRF(MODE) = 0;
    FIRMPROF_NRF(SHORTS) = 0;
    FIRMPROF_NRF(CC0) = 0;
    FIRMPROF_NRF(COMPARED0) = 0;
    FIRMPROF_NRF(BITMODE) = FIRMPROF_TIMER_BITS == 32 ? 3 : 0;
    FIRMPROF_NRF(PRESCALER) = FIRMPROF_TIMER_PRESCALER;
    FIRMPROF_NRF(INTENSET) = FIRMPROF_NRF_INTERRUPT0;
    FIRMPROF_NRF(START) = 1;
    firmprof_nvic_enable(FIRMPROF_TIMER_IRQ);
    return (FIRMPROF_TIMER_HZ) >> (FIRMPROF_TIMER_PRESCALER);
}

FIRMPROF_INLINE int32_t firmprof_timer_late(void)
{
    FIRMPROF_NRF(CAPTURE1) = 1;
    return firmprof_narrow_late(FIRMPROF_NRF(CC1) - FIRMPROF_NRF(CC0));
}

FIRMPROF_INLINE bool firmprof_timer_fell_due(void)
{
    return FIRMPROF_NRF(COMPARED0);
}

/* The compare event can be missed if it is set for the very next tick. */
FIRMPROF_INLINE void firmprof_timer_arm(uint32_t ticks)
{
    FIRMPROF_NRF(CC0) = (FIRMPROF_NRF(CC0) + ticks) & FIRMPROF_TIMER_MASK;
    FIRMPROF_NRF(COMPARED0) = 0;
    if (FIRMPROF_UNLIKELY(firmprof_timer_late() >= -1))
        firmprof_nvic_set(FIRMPROF_NVIC_PEND, FIRMPROF_TIMER_IRQ);
}

FIRMPROF_INLINE void firmprof_timer_stop(void)
{
    FIRMPROF_NRF(INTENCLR) = FIRMPROF_NRF_INTERRUPT0;
    FIRMPROF_NRF(STOP) = 1;
    firmprof_nvic_disable(FIRMPROF_TIMER_IRQ);
}

#endif
