/* SysTick: 24 bits, counting the CPU's clock down. */
#ifndef FIRMPROF_TIMER_SYSTICK_H
#define FIRMPROF_TIMER_SYSTICK_H

#if defined(FIRMPROF_OS_OWNS_SYSTICK) && FIRMPROF_OS_OWNS_SYSTICK
#error "the kernel's tick uses SysTick: set FIRMPROF_TIMER to a spare timer (docs/cpus.md)"
#endif

#define FIRMPROF_TIMER_BITS 24
#include "narrow.h"

/* The CPU's clock. By default CMSIS's variable, as it is when the run starts. */
#ifndef FIRMPROF_TIMER_HZ
extern uint32_t firmprof_system_core_clock __asm__("SystemCoreClock") __attribute__((weak));
#define FIRMPROF_TIMER_HZ (&firmprof_system_core_clock ? firmprof_system_core_clock : 0)
#endif

/* Weak, so that an application's own handler wins. Then firmprof_start refuses. */
#ifndef FIRMPROF_TIMER_HANDLER
void SysTick_Handler(void) __attribute__((weak, alias("firmprof_timer_interrupt")));
#endif

struct firmprof_systick {
    uint32_t control, reload, value;
};

#define FIRMPROF_SYSTICK ((volatile struct firmprof_systick *)0xE000E010u)
#define FIRMPROF_ICSR FIRMPROF_REGISTER(0xE000ED04)
#define FIRMPROF_SHPR3 FIRMPROF_REGISTER(0xE000ED20)

/* The shortest wait that cannot end while firmprof_timer_arm is still setting it up. */
#define FIRMPROF_SYSTICK_LEAST 64

FIRMPROF_INLINE bool firmprof_systick_is_ours(void)
{
#ifdef FIRMPROF_TIMER_HANDLER
    return true;
#else
    uint32_t vector = FIRMPROF_REGISTER(FIRMPROF_REGISTER(0xE000ED08) + 4 * 15);
    return (vector | 1) == ((uintptr_t)firmprof_timer_interrupt | 1);
#endif
}

/* Fails if SysTick is running, is absent or has another handler, or if its clock is not known. */
FIRMPROF_INLINE uint32_t firmprof_timer_start(uint32_t rate)
{
    const uint32_t enable = 1, interrupt = 2, cpu_clock = 4, hz = FIRMPROF_TIMER_HZ;
    (void)rate;
    if (!hz || FIRMPROF_SYSTICK->control & enable || !firmprof_systick_is_ours())
        return 0;
    FIRMPROF_SYSTICK->reload = FIRMPROF_TIMER_MASK;
    if (FIRMPROF_SYSTICK->reload != FIRMPROF_TIMER_MASK)
        return 0;
    FIRMPROF_SHPR3 &= 0x00FFFFFFu;
    FIRMPROF_SYSTICK->value = 0;
    FIRMPROF_SYSTICK->control = enable | interrupt | cpu_clock;
    return hz;
}

FIRMPROF_INLINE int32_t firmprof_timer_late(void)
{
    return firmprof_narrow_late(-FIRMPROF_SYSTICK->value);
}

FIRMPROF_INLINE bool firmprof_timer_fell_due(void)
{
    return FIRMPROF_SYSTICK->control >> 16 & 1;
}

/* The count can only be cleared, which reloads it. The next reload is all ones again, so that the
 * count runs on below zero. */
FIRMPROF_INLINE void firmprof_timer_arm(uint32_t ticks)
{
    int32_t left = (int32_t)ticks - firmprof_timer_late();
    FIRMPROF_SYSTICK->reload =
        left > FIRMPROF_SYSTICK_LEAST ? (uint32_t)left - 1 : FIRMPROF_SYSTICK_LEAST;
    FIRMPROF_SYSTICK->value = 0;
    while (!FIRMPROF_SYSTICK->value)
        ;
    FIRMPROF_SYSTICK->reload = FIRMPROF_TIMER_MASK;
}

FIRMPROF_INLINE void firmprof_timer_stop(void)
{
    const uint32_t unpend = 1u << 25;
    FIRMPROF_SYSTICK->control = 0;
    FIRMPROF_ICSR = unpend;
}

#endif
