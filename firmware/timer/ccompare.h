/* Xtensa's CCOMPARE, which interrupts when the cycle count equals it. */
#ifndef FIRMPROF_TIMER_CCOMPARE_H
#define FIRMPROF_TIMER_CCOMPARE_H

#include "../arch/xtensa/arch.h"
#include "../contract/timer.h"

#ifndef FIRMPROF_TIMER_HZ
#error "CCOMPARE needs FIRMPROF_TIMER_HZ, the CPU's clock"
#endif

#define FIRMPROF_TIMER_MAX_TICKS 0x7FFFFFFFu

/* The register itself is set later than this when the moment has passed. */
static uint32_t firmprof_ccompare_due[FIRMPROF_CORES];

FIRMPROF_INLINE uint32_t firmprof_ccount(void)
{
    uint32_t count;
    __asm__ volatile("rsr %0, ccount" : "=r"(count));
    return count;
}

FIRMPROF_INLINE uint32_t firmprof_intenable(void)
{
    uint32_t enabled;
    __asm__ volatile("rsr %0, intenable" : "=r"(enabled));
    return enabled;
}

FIRMPROF_INLINE void firmprof_set_intenable(uint32_t enabled)
{
    __asm__ volatile("wsr %0, intenable\n\trsync" ::"r"(enabled));
}

/* Fails if the interrupt is enabled already: then it is someone's tick. */
FIRMPROF_INLINE uint32_t firmprof_timer_start(uint32_t rate)
{
    (void)rate;
    if (firmprof_intenable() >> FIRMPROF_TIMER_IRQ & 1)
        return 0;
    firmprof_ccompare_due[firmprof_arch_core()] = firmprof_ccount();
    firmprof_set_intenable(firmprof_intenable() | 1u << FIRMPROF_TIMER_IRQ);
    return FIRMPROF_TIMER_HZ;
}

FIRMPROF_INLINE int32_t firmprof_timer_late(void)
{
    return (int32_t)(firmprof_ccount() - firmprof_ccompare_due[firmprof_arch_core()]);
}

FIRMPROF_INLINE void firmprof_timer_arm(uint32_t ticks)
{
    uint32_t compare = firmprof_ccompare_due[firmprof_arch_core()] += ticks;
    for (uint32_t lead = 16;; lead *= 2) {
        __asm__ volatile("wsr %0, ccompare%1\n\tesync" ::"r"(compare), "n"(FIRMPROF_TIMER_NUMBER));
        uint32_t count = firmprof_ccount();
        if (FIRMPROF_LIKELY((int32_t)(compare - count) > 0))
            break;
        compare = count + lead;
    }
}

FIRMPROF_INLINE void firmprof_timer_stop(void)
{
    firmprof_set_intenable(firmprof_intenable() & ~(1u << FIRMPROF_TIMER_IRQ));
}

#endif
