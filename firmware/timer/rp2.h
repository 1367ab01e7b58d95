/* An alarm of the microsecond timer in the RP2040, or of TIMER0 in the RP2350's Arm cores. */
#ifndef FIRMPROF_TIMER_RP2_H
#define FIRMPROF_TIMER_RP2_H

#include "../arch/cortex_m/nvic.h"
#include "../contract/arch.h"
#include "../contract/timer.h"

/* Core 0's alarm; core 1 has the one below. The SDK keeps 3 for itself and hands out 0 first. */
#ifndef FIRMPROF_TIMER_NUMBER
#define FIRMPROF_TIMER_NUMBER 2
#endif
#if FIRMPROF_TIMER_NUMBER > 3 || FIRMPROF_TIMER_NUMBER < FIRMPROF_CORES - 1
#error "FIRMPROF_TIMER_NUMBER must be an alarm from 0 to 3, and not 0 with two cores"
#endif

#define FIRMPROF_TIMER_MAX_TICKS 0x7FFFFFFFu

enum {
    FIRMPROF_RP2_BASE = __ARM_ARCH >= 8 ? 0x400B0000 : 0x40054000,
    FIRMPROF_RP2_ALARM0 = 0x10,
    FIRMPROF_RP2_ARMED = 0x20,
    FIRMPROF_RP2_TIMERAWL = 0x28,
    FIRMPROF_RP2_INTR = __ARM_ARCH >= 8 ? 0x3C : 0x34,
    FIRMPROF_RP2_INTE = FIRMPROF_RP2_INTR + 4,
    FIRMPROF_RP2_SET = 0x2000, /* atomic aliases: the other core shares the register */
    FIRMPROF_RP2_CLEAR = 0x3000
};

#define FIRMPROF_RP2(offset) FIRMPROF_REGISTER(FIRMPROF_RP2_BASE + (offset))

/* Also the number of its interrupt. */
FIRMPROF_INLINE uint32_t firmprof_rp2_alarm(void)
{
    return FIRMPROF_TIMER_NUMBER - (FIRMPROF_CORES > 1 ? firmprof_arch_core() : 0);
}

/* Installs the vector if the table is in RAM, as the SDK's is. Fails if the alarm is in use, or if
 * its vector leads elsewhere. */
FIRMPROF_INLINE uint32_t firmprof_timer_start(uint32_t rate)
{
    const uint32_t alarm = firmprof_rp2_alarm(), handler = (uintptr_t)firmprof_timer_interrupt | 1;
    const uint32_t vector = FIRMPROF_REGISTER(0xE000ED08) + 4 * (16 + alarm);
    (void)rate;
    if ((FIRMPROF_RP2(FIRMPROF_RP2_INTE) | FIRMPROF_RP2(FIRMPROF_RP2_ARMED)) >> alarm & 1)
        return 0;
    if (vector >> 28 == 2)
        FIRMPROF_REGISTER(vector) = handler;
    if (FIRMPROF_REGISTER(vector) != handler)
        return 0;
    FIRMPROF_RP2(FIRMPROF_RP2_ALARM0 + 4 * alarm) = FIRMPROF_RP2(FIRMPROF_RP2_TIMERAWL) - 1;
    FIRMPROF_RP2(FIRMPROF_RP2_INTR) = 1u << alarm;
    FIRMPROF_RP2(FIRMPROF_RP2_INTE + FIRMPROF_RP2_SET) = 1u << alarm;
    firmprof_nvic_enable(alarm);
    return 1000000;
}

FIRMPROF_INLINE int32_t firmprof_timer_late(void)
{
    return (int32_t)(FIRMPROF_RP2(FIRMPROF_RP2_TIMERAWL) -
                     FIRMPROF_RP2(FIRMPROF_RP2_ALARM0 + 4 * firmprof_rp2_alarm()));
}

FIRMPROF_INLINE void firmprof_timer_arm(uint32_t ticks)
{
    const uint32_t alarm = firmprof_rp2_alarm();
    FIRMPROF_RP2(FIRMPROF_RP2_INTR) = 1u << alarm;
    FIRMPROF_RP2(FIRMPROF_RP2_ALARM0 + 4 * alarm) += ticks;
    if (FIRMPROF_UNLIKELY(firmprof_timer_late() >= 0))
        firmprof_nvic_set(FIRMPROF_NVIC_PEND, alarm);
}

FIRMPROF_INLINE void firmprof_timer_stop(void)
{
    const uint32_t alarm = firmprof_rp2_alarm();
    FIRMPROF_RP2(FIRMPROF_RP2_INTE + FIRMPROF_RP2_CLEAR) = 1u << alarm;
    FIRMPROF_RP2(FIRMPROF_RP2_ARMED) = 1u << alarm;
    firmprof_nvic_disable(alarm);
}

#endif
