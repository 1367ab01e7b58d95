/* For a timer whose count wraps at FIRMPROF_TIMER_BITS bits. An eighth of its range lies before the
 * interrupt is due, and the rest after: that is the longest masked span that it can measure. */
#ifndef FIRMPROF_TIMER_NARROW_H
#define FIRMPROF_TIMER_NARROW_H

#include "../contract/timer.h"

#define FIRMPROF_TIMER_MASK (0xFFFFFFFFu >> (32 - (FIRMPROF_TIMER_BITS)))
#define FIRMPROF_TIMER_MAX_TICKS (FIRMPROF_TIMER_BITS == 32 ? 0x7FFFFFFFu : FIRMPROF_TIMER_MASK / 8)

/* From the count less its value when due, to what firmprof_timer_late returns. */
FIRMPROF_INLINE int32_t firmprof_narrow_late(uint32_t difference)
{
    return (int32_t)(((difference + FIRMPROF_TIMER_MAX_TICKS) & FIRMPROF_TIMER_MASK) -
                     FIRMPROF_TIMER_MAX_TICKS);
}

#endif
