/* Moves packets from the rings to the transport. */
#ifndef FIRMPROF_CORE_DRAIN_H
#define FIRMPROF_CORE_DRAIN_H

#include "state.h"

#if FIRMPROF_TRANSPORT_OVERWRITES
#include "recorder.h"
#elif FIRMPROF_RING_FILLS
#include "throttle.h"
#endif

#if FIRMPROF_TRANSPORT_IN_SAMPLER
static void firmprof_drain(struct firmprof_ring *ring);
#else
#define firmprof_drain(ring) ((void)(ring))
#endif

/* After each sample or note: in the sampler, or with interrupts masked. */
FIRMPROF_INLINE void firmprof_drain_in_sampler(struct firmprof_core *core)
{
    if (FIRMPROF_TRANSPORT_IN_SAMPLER && FIRMPROF_UNLIKELY(firmprof_ring_waiting(&core->ring)))
        firmprof_drain(&core->ring);
#if FIRMPROF_TRANSPORT_OVERWRITES
    firmprof_recorder_tend(core);
#elif FIRMPROF_RING_FILLS
    firmprof_throttle(core);
#endif
}

/* Sends a key that starts or ends a run, and all before it. */
static void firmprof_drain_with_key(struct firmprof_core *core, uint32_t flag);

#endif
