/* A queue of packets, each built in place in a slot of its own. One writer, one reader, no lock. */
#ifndef FIRMPROF_CORE_RING_H
#define FIRMPROF_CORE_RING_H

#include "../../common/link.h"
#include "../../common/stream.h"
#include "../ports.h"

#ifndef FIRMPROF_TRANSPORT_IN_SAMPLER
#define FIRMPROF_TRANSPORT_IN_SAMPLER 0
#endif
#ifndef FIRMPROF_TRANSPORT_IMMEDIATE
#define FIRMPROF_TRANSPORT_IMMEDIATE 0
#endif
#ifndef FIRMPROF_TRANSPORT_BLOCKS
#define FIRMPROF_TRANSPORT_BLOCKS 0
#endif
#ifndef FIRMPROF_TRANSPORT_LINES
#define FIRMPROF_TRANSPORT_LINES 0
#endif
#ifndef FIRMPROF_TRANSPORT_READABLE
#define FIRMPROF_TRANSPORT_READABLE 0
#endif
#ifndef FIRMPROF_TRANSPORT_OVERWRITES
#define FIRMPROF_TRANSPORT_OVERWRITES 0
#endif
#ifndef FIRMPROF_TRANSPORT_FLUSHES
#define FIRMPROF_TRANSPORT_FLUSHES 0
#endif

/* Slots are as large as a packet may be, and at least four. */
#define FIRMPROF_SAMPLE_SLOTS                                                                      \
    ((FIRMPROF_RING_BYTES + 255) / 256 < 4 ? 4 : (FIRMPROF_RING_BYTES + 255) / 256)
#define FIRMPROF_SLOT_WORDS (FIRMPROF_RING_BYTES / FIRMPROF_SAMPLE_SLOTS / 4)

/* A ring that can fill has a slot more, for the key that ends a run and tells what was lost. */
#define FIRMPROF_RING_FILLS (!FIRMPROF_TRANSPORT_IMMEDIATE && !FIRMPROF_TRANSPORT_OVERWRITES)
#define FIRMPROF_RING_SLOTS (FIRMPROF_SAMPLE_SLOTS + FIRMPROF_RING_FILLS)

#if FIRMPROF_RING_SLOTS > 16384
#error "FIRMPROF_RING_BYTES must be at most 4 MB"
#endif

struct firmprof_ring {
#if !FIRMPROF_TRANSPORT_IMMEDIATE
    struct firmprof_ring_label label;
#endif
    struct firmprof_ring_ends ends;
    uint32_t slots[FIRMPROF_RING_SLOTS][FIRMPROF_SLOT_WORDS];
};

FIRMPROF_INLINE uint32_t firmprof_ring_waiting(const struct firmprof_ring *ring)
{
    return ring->ends.written - ring->ends.read;
}

FIRMPROF_INLINE uint32_t firmprof_ring_after(uint32_t slot)
{
    return slot + 1 >= FIRMPROF_RING_SLOTS ? 0 : slot + 1;
}

/* Whether a packet may be opened; `last` if it ends the run. */
FIRMPROF_INLINE bool firmprof_ring_has_room(const struct firmprof_ring *ring, bool last)
{
#if FIRMPROF_TRANSPORT_OVERWRITES
    (void)last;
    return !(ring->label.flags & FIRMPROF_RING_FROZEN);
#else
    return firmprof_ring_waiting(ring) < (last ? FIRMPROF_RING_SLOTS : FIRMPROF_SAMPLE_SLOTS);
#endif
}

/* Where the next packet is built, and its number. */
FIRMPROF_INLINE uint32_t *firmprof_ring_slot(struct firmprof_ring *ring)
{
    return ring->slots[ring->ends.write_slot];
}

FIRMPROF_INLINE uint32_t firmprof_ring_sequence(const struct firmprof_ring *ring)
{
    return ring->ends.written;
}

/* Publishes that packet. */
FIRMPROF_INLINE void firmprof_ring_push(struct firmprof_ring *ring)
{
    ring->ends.write_slot = firmprof_ring_after(ring->ends.write_slot);
    firmprof_arch_fence();
    ring->ends.written++;
}

/* The oldest packet, or NULL. */
FIRMPROF_INLINE const uint8_t *firmprof_ring_peek(const struct firmprof_ring *ring)
{
    if (!firmprof_ring_waiting(ring))
        return NULL;
    firmprof_arch_fence();
    return (const uint8_t *)ring->slots[ring->ends.read_slot];
}

FIRMPROF_INLINE void firmprof_ring_pop(struct firmprof_ring *ring)
{
    ring->ends.read_slot = firmprof_ring_after(ring->ends.read_slot);
    firmprof_arch_fence();
    ring->ends.read++;
}

FIRMPROF_INLINE size_t firmprof_packet_size(const uint8_t *packet)
{
    return FIRMPROF_PACKET_HEADER + (size_t)packet[2] + FIRMPROF_PACKET_CHECK;
}

#endif
