/* Moves packets from the rings to the transport. */
#ifndef FIRMPROF_CORE_DRAIN_H
#define FIRMPROF_CORE_DRAIN_H

#include "state.h"

static void firmprof_drain(struct firmprof_ring *ring);

/* In the sampler, or with interrupts masked. */
FIRMPROF_INLINE void firmprof_drain_in_sampler(struct firmprof_core *core)
{
    if (FIRMPROF_TRANSPORT_IN_SAMPLER && FIRMPROF_UNLIKELY(firmprof_ring_waiting(&core->ring)))
        firmprof_drain(&core->ring);
}

/* Sends a key that starts or ends a run, and all before it. */
static void firmprof_drain_with_key(struct firmprof_core *core, uint32_t flag);

#endif
