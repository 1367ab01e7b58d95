/* For a timer whose count wraps at FIRMPROF_TIMER_BITS bits. An eighth of its range lies before the
 * interrupt is due, and the rest after. One turn is the longest masked span that it can measure. */
#ifndef FIRMPROF_TIMER_NARROW_H
#define FIRMPROF_TIMER_NARROW_H

#include "../contract/timer.h"

#define FIRMPROF_TIMER_MASK (0xFFFFFFFFu >> (32 - (FIRMPROF_TIMER_BITS)))
#define FIRMPROF_TIMER_MAX_TICKS (FIRMPROF_TIMER_BITS == 32 ? 0x7FFFFFFFu : FIRMPROF_TIMER_MASK / 8)

#if FIRMPROF_TIMER_BITS < 32
#define FIRMPROF_TIMER_TURN_TICKS (FIRMPROF_TIMER_MASK + 1)
#endif

/* Whether the timer's own flag says that it has fallen due since it was armed. */
FIRMPROF_INLINE bool firmprof_timer_fell_due(void);

/* From the count less its value when due, to what firmprof_timer_late returns. */
FIRMPROF_INLINE int32_t firmprof_narrow_late(uint32_t difference)
{
    return (int32_t)(((difference + FIRMPROF_TIMER_MAX_TICKS) & FIRMPROF_TIMER_MASK) -
                     FIRMPROF_TIMER_MAX_TICKS);
}

#endif
