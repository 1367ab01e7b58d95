/* The flight recorder: the rings are overwritten, oldest first, until they are frozen. */
#ifndef FIRMPROF_CORE_RECORDER_H
#define FIRMPROF_CORE_RECORDER_H

#include "packet.h"

/* What comes before the oldest key cannot be decoded, so a small ring gets more keys. */
#define FIRMPROF_MORE_KEYS (FIRMPROF_RING_SLOTS < 32)
#define FIRMPROF_PACKETS_A_KEY (FIRMPROF_RING_SLOTS < 16 ? 1u : 2u)

/* A key can only come between samples: with less room than this, the packet is ended for it. */
#define FIRMPROF_NEARLY_FULL_BYTES 48

FIRMPROF_INLINE bool firmprof_recorder_frozen(const struct firmprof_core *core)
{
    return core->ring.label.flags & FIRMPROF_RING_FROZEN;
}

/* After each sample. */
FIRMPROF_INLINE void firmprof_recorder_tend(struct firmprof_core *core)
{
    struct firmprof_encoder *encoder = &core->encoder;
    if (FIRMPROF_UNLIKELY(firmprof_recorder_frozen(core))) {
        firmprof_packet_close(core);
    } else if (FIRMPROF_MORE_KEYS && encoder->at &&
               encoder->limit - encoder->at < FIRMPROF_NEARLY_FULL_BYTES &&
               core->ring.ends.written % FIRMPROF_PACKETS_A_KEY == 0) {
        firmprof_packet_close(core);
        encoder->until_key = 0;
    }
}

/* The oldest unread packet, once the core has closed its last; or NULL. */
FIRMPROF_INLINE const uint8_t *firmprof_recorder_peek(struct firmprof_core *core)
{
    struct firmprof_ring *ring = &core->ring;
    if (!firmprof_recorder_frozen(core) || core->encoder.at)
        return NULL;
    if (firmprof_ring_waiting(ring) > FIRMPROF_RING_SLOTS) {
        ring->ends.read = ring->ends.written - FIRMPROF_RING_SLOTS;
        ring->ends.read_slot = ring->ends.write_slot;
    }
    return firmprof_ring_peek(ring);
}

/* Other cores close their packets at their next sample. */
FIRMPROF_FUNCTION void firmprof_freeze(void)
{
    uint32_t mask = firmprof_arch_mask();
    firmprof_packet_close(firmprof_this_core());
    for (unsigned core = 0; core < FIRMPROF_CORES; core++)
        firmprof_cores[core].ring.label.flags = FIRMPROF_RING_RECORDER | FIRMPROF_RING_FROZEN;
    firmprof_arch_unmask(mask);
}

FIRMPROF_FUNCTION void firmprof_thaw(void)
{
    for (unsigned core = 0; core < FIRMPROF_CORES; core++) {
        firmprof_cores[core].key.window += firmprof_recorder_frozen(&firmprof_cores[core]);
        firmprof_cores[core].ring.label.flags = FIRMPROF_RING_RECORDER;
    }
}

#endif
