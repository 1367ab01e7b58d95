/* The Arm generic timer, of which each core has a virtual and a physical one. */
#ifndef FIRMPROF_TIMER_ARM_GENERIC_H
#define FIRMPROF_TIMER_ARM_GENERIC_H

/* 1 chooses the physical timer, if the system's tick is the virtual one. */
#ifndef FIRMPROF_TIMER_PHYSICAL
#define FIRMPROF_TIMER_PHYSICAL 0
#endif

/* In the secure state the physical timer's is 29. */
#ifndef FIRMPROF_TIMER_IRQ
#define FIRMPROF_TIMER_IRQ (FIRMPROF_TIMER_PHYSICAL ? 30 : 27)
#endif

#include "../arch/armv7a/gic.h"
#include "../contract/timer.h"

#define FIRMPROF_TIMER_MAX_TICKS 0x7FFFFFFFu

#if FIRMPROF_TIMER_PHYSICAL
#define FIRMPROF_CNT_TVAL "p15, 0, %0, c14, c2, 0"
#define FIRMPROF_CNT_CTL "p15, 0, %0, c14, c2, 1"
#define FIRMPROF_CNT_CVAL "p15, 2, %Q0, %R0, c14"
#else
#define FIRMPROF_CNT_TVAL "p15, 0, %0, c14, c3, 0"
#define FIRMPROF_CNT_CTL "p15, 0, %0, c14, c3, 1"
#define FIRMPROF_CNT_CVAL "p15, 3, %Q0, %R0, c14"
#endif

/* Fails if the timer is enabled already: then it is someone's tick. */
FIRMPROF_INLINE uint32_t firmprof_timer_start(uint32_t rate)
{
    uint32_t control, hz;
    (void)rate;
#ifdef FIRMPROF_TIMER_HZ
    hz = FIRMPROF_TIMER_HZ;
#else
    __asm__ volatile("mrc p15, 0, %0, c14, c0, 0" : "=r"(hz)); /* as the boot code set it */
#endif
    __asm__ volatile("mrc " FIRMPROF_CNT_CTL : "=r"(control));
    if (control & 1 || !hz)
        return 0;
    __asm__ volatile("mcr " FIRMPROF_CNT_TVAL ::"r"(0));
    __asm__ volatile("mcr " FIRMPROF_CNT_CTL "\n\tisb" ::"r"(1));
    firmprof_gic_enable(FIRMPROF_TIMER_IRQ);
    return hz;
}

FIRMPROF_INLINE int32_t firmprof_timer_late(void)
{
    uint32_t left;
    __asm__ volatile("mrc " FIRMPROF_CNT_TVAL : "=r"(left));
    return (int32_t)-left;
}

FIRMPROF_INLINE void firmprof_timer_arm(uint32_t ticks)
{
    uint64_t due;
    __asm__ volatile("mrrc " FIRMPROF_CNT_CVAL : "=r"(due));
    __asm__ volatile("mcrr " FIRMPROF_CNT_CVAL "\n\tisb" ::"r"(due + ticks));
}

FIRMPROF_INLINE void firmprof_timer_stop(void)
{
    __asm__ volatile("mcr " FIRMPROF_CNT_CTL ::"r"(0));
    firmprof_gic_disable(FIRMPROF_TIMER_IRQ);
}

#endif
