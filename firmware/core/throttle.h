/* Follows the link's speed by changing the length of the cells, so that the ring rarely fills. */
#ifndef FIRMPROF_CORE_THROTTLE_H
#define FIRMPROF_CORE_THROTTLE_H

#include "schedule.h"

/* Called before each packet is opened, with the packets that the link has yet to take. */
FIRMPROF_INLINE void firmprof_throttle(struct firmprof_schedule *schedule, uint32_t waiting)
{
    uint32_t ticks = schedule->next_ticks;
    if (waiting > FIRMPROF_RING_SLOTS / 2) {
        if (ticks < FIRMPROF_MAX_CELL_TICKS / 2 && ticks / 256 < schedule->period)
            ticks += ticks / 2;
    } else if (waiting <= 1) {
        ticks -= ticks / 8;
    }
    schedule->next_ticks = ticks > schedule->period ? ticks : schedule->period;
}

#endif
