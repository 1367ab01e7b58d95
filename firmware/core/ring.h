/* A queue of packets, each built in place in a slot of its own. One writer, one reader, no lock. */
#ifndef FIRMPROF_CORE_RING_H
#define FIRMPROF_CORE_RING_H

#include "../../common/stream.h"
#include "../ports.h"

/* Slots are as large as a packet may be, and at least four. */
#define FIRMPROF_RING_SLOTS                                                                        \
    ((FIRMPROF_RING_BYTES + 255) / 256 < 4 ? 4 : (FIRMPROF_RING_BYTES + 255) / 256)
#define FIRMPROF_SLOT_WORDS (FIRMPROF_RING_BYTES / FIRMPROF_RING_SLOTS / 4)

struct firmprof_ring {
    volatile uint32_t written, read; /* packets; the first is also the next sequence number */
    uint16_t write_slot, read_slot;
    uint32_t slots[FIRMPROF_RING_SLOTS][FIRMPROF_SLOT_WORDS];
};

FIRMPROF_INLINE uint32_t firmprof_ring_waiting(const struct firmprof_ring *ring)
{
    return ring->written - ring->read;
}

FIRMPROF_INLINE uint16_t firmprof_ring_after(uint16_t slot)
{
    return slot + 1 == FIRMPROF_RING_SLOTS ? 0 : (uint16_t)(slot + 1);
}

/* Publishes the packet in `write_slot`. */
FIRMPROF_INLINE void firmprof_ring_push(struct firmprof_ring *ring)
{
    ring->write_slot = firmprof_ring_after(ring->write_slot);
    firmprof_arch_fence();
    ring->written++;
}

/* The oldest packet, or NULL. */
FIRMPROF_INLINE const uint8_t *firmprof_ring_peek(const struct firmprof_ring *ring)
{
    if (!firmprof_ring_waiting(ring))
        return NULL;
    firmprof_arch_fence();
    return (const uint8_t *)ring->slots[ring->read_slot];
}

FIRMPROF_INLINE void firmprof_ring_pop(struct firmprof_ring *ring)
{
    ring->read_slot = firmprof_ring_after(ring->read_slot);
    firmprof_arch_fence();
    ring->read++;
}

FIRMPROF_INLINE size_t firmprof_packet_size(const uint8_t *packet)
{
    return FIRMPROF_PACKET_HEADER + (size_t)packet[2] + FIRMPROF_PACKET_CHECK;
}

#endif
