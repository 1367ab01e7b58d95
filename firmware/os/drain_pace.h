/* How long a port's drain task sleeps between polls, in the kernel's ticks. */
#ifndef FIRMPROF_OS_DRAIN_PACE_H
#define FIRMPROF_OS_DRAIN_PACE_H

#include "../core/state.h"

/* At 16 bytes a sample, these fill a quarter of the ring. */
#define FIRMPROF_SAMPLES_A_POLL (FIRMPROF_RING_BYTES / 64u)

/* After a poll that took `spent` ticks and may have left `more`; 0 if no other is needed until the
 * next start. However long a writer waits for its link, it gets at most a fifth of the time. */
FIRMPROF_INLINE uint32_t firmprof_drain_pause(uint32_t ticks_a_second, uint32_t spent, bool more)
{
    uint32_t rate = 0;
    for (unsigned core = 0; core < FIRMPROF_CORES; core++) {
        if (firmprof_cores[core].running)
            rate = firmprof_cores[core].key.rate;
        more |= !FIRMPROF_TRANSPORT_OVERWRITES && firmprof_ring_waiting(&firmprof_cores[core].ring);
    }
    if (!rate && !more)
        return 0;

    uint32_t pause = more ? 1 : ticks_a_second / (rate / FIRMPROF_SAMPLES_A_POLL + 4);
    /* One tick may pass in a poll however short it is. */
    uint32_t least = spent > 1 ? 4 * spent : 1;
    return pause > least ? pause : least;
}

#endif
