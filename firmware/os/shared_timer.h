/* The RISC-V machine timer, shared with a kernel's tick: a hart's one compare register holds the
 * earlier of the two deadlines. The includer defines FIRMPROF_TIMER_MTIME, FIRMPROF_TIMER_MTIMECMP
 * and FIRMPROF_TIMER_HZ first, and the three firmprof_tick_* functions afterwards. */
#ifndef FIRMPROF_OS_SHARED_TIMER_H
#define FIRMPROF_OS_SHARED_TIMER_H

#include "../contract/arch.h"
#include "../contract/timer.h"

#define FIRMPROF_TIMER_MAX_TICKS 0x7FFFFFFFu

#define FIRMPROF_MTIME ((volatile uint32_t *)(uintptr_t)(FIRMPROF_TIMER_MTIME))
#define FIRMPROF_MTIMECMP ((volatile uint32_t *)(uintptr_t)(FIRMPROF_TIMER_MTIMECMP))

struct firmprof_shared_timer {
    uint64_t sample;          /* the sampler's deadline */
    volatile uint64_t tick;   /* the kernel's */
    volatile uint32_t *clock; /* the count, or NULL while this hart is not sampled */
    uint32_t trapped;         /* not 0 once the interrupt is known to reach the port first */
};

__attribute__((used)) struct firmprof_shared_timer firmprof_shared_timers[FIRMPROF_CORES];

/* Puts the port in front of the kernel's handler. Returns whether it could. */
FIRMPROF_INLINE bool firmprof_tick_intercept(struct firmprof_shared_timer *timer);

/* Whether `timer->tick` holds the kernel's deadline, so that the compare register is the port's. */
FIRMPROF_INLINE bool firmprof_tick_borrow(struct firmprof_shared_timer *timer);

/* Undoes both. Returns whether the compare register had been borrowed. */
FIRMPROF_INLINE bool firmprof_tick_release(struct firmprof_shared_timer *timer);

FIRMPROF_INLINE struct firmprof_shared_timer *firmprof_shared_timer(void)
{
    return &firmprof_shared_timers[FIRMPROF_CORES > 1 ? firmprof_arch_core() : 0];
}

FIRMPROF_INLINE uint64_t firmprof_timer_read(const volatile uint32_t *words)
{
    uint32_t high, low;
    do {
        high = words[1];
        low = words[0];
    } while (high != words[1]);
    return (uint64_t)high << 32 | low;
}

/* Interrupts are masked, so the value between the two stores does no harm. */
FIRMPROF_INLINE void firmprof_timer_compare(uint64_t deadline, uint64_t other)
{
    volatile uint32_t *compare = FIRMPROF_MTIMECMP;
    if (other < deadline)
        deadline = other;
    compare[1] = (uint32_t)(deadline >> 32);
    compare[0] = (uint32_t)deadline;
}

FIRMPROF_INLINE uint32_t firmprof_timer_start(uint32_t rate)
{
    struct firmprof_shared_timer *timer = firmprof_shared_timer();
    (void)rate;
    if (!firmprof_tick_intercept(timer))
        return 0;
    timer->clock = FIRMPROF_MTIME;
    timer->sample = firmprof_timer_read(FIRMPROF_MTIME);
    return (uint32_t)(FIRMPROF_TIMER_HZ);
}

FIRMPROF_INLINE int32_t firmprof_timer_late(void)
{
    return (int32_t)(FIRMPROF_MTIME[0] - (uint32_t)firmprof_shared_timer()->sample);
}

FIRMPROF_INLINE void firmprof_timer_arm(uint32_t ticks)
{
    struct firmprof_shared_timer *timer = firmprof_shared_timer();
    timer->sample += ticks;
    if (FIRMPROF_LIKELY(firmprof_tick_borrow(timer)))
        firmprof_timer_compare(timer->sample, timer->tick);
}

FIRMPROF_INLINE void firmprof_timer_stop(void)
{
    struct firmprof_shared_timer *timer = firmprof_shared_timer();
    timer->clock = NULL;
    if (firmprof_tick_release(timer))
        firmprof_timer_compare(timer->tick, timer->tick);
}

#endif
