/* No timer: calls can be counted, and firmprof_start refuses. */
#ifndef FIRMPROF_TIMER_NONE_H
#define FIRMPROF_TIMER_NONE_H

#include "../contract/timer.h"

#define FIRMPROF_TIMER_MAX_TICKS 0x7FFFFFFFu

FIRMPROF_INLINE uint32_t firmprof_timer_start(uint32_t rate)
{
    (void)rate;
    return 0;
}

FIRMPROF_INLINE int32_t firmprof_timer_late(void)
{
    return 0;
}

FIRMPROF_INLINE void firmprof_timer_arm(uint32_t ticks)
{
    (void)ticks;
}

FIRMPROF_INLINE void firmprof_timer_stop(void)
{
}

#endif
