#include "drain.h"

#include "packet.h"

#if FIRMPROF_TRANSPORT_IMMEDIATE

FIRMPROF_IN_SAMPLER static void firmprof_drain(struct firmprof_ring *ring)
{
    for (const uint8_t *packet; (packet = firmprof_ring_peek(ring)); firmprof_ring_pop(ring))
        firmprof_transport_send(packet, firmprof_packet_size(packet));
}

FIRMPROF_FUNCTION int firmprof_poll(void)
{
    return 0;
}

#define firmprof_label_ring(ring) ((void)0)

#else

#include "reader.h"

#if FIRMPROF_TRANSPORT_FLUSHES
FIRMPROF_INLINE void firmprof_flush_if_stopped(void)
{
    for (unsigned core = 0; core < FIRMPROF_CORES; core++)
        if (firmprof_cores[core].running)
            return;
    firmprof_transport_flush();
}
#else
#define firmprof_flush_if_stopped() ((void)0)
#endif

#if FIRMPROF_TRANSPORT_IN_SAMPLER
#define FIRMPROF_POLL_FUNCTION FIRMPROF_IN_SAMPLER
#else
#define FIRMPROF_POLL_FUNCTION FIRMPROF_FUNCTION
#endif

FIRMPROF_POLL_FUNCTION int firmprof_poll(void)
{
    volatile bool *claim = firmprof_reader_claim();
    if (!claim)
        return 1;
    /* Bounded, so that a writer which waits for a slow link cannot keep the caller here. */
    uint32_t until = firmprof_reader.packets + FIRMPROF_CORES * FIRMPROF_RING_SLOTS;
    const uint8_t *bytes;
    size_t size;
    while ((size = firmprof_reader_peek(&bytes)) && firmprof_reader.packets != until) {
        size_t taken = firmprof_transport_send(bytes, size);
        if (!taken)
            break;
        firmprof_reader_advance(taken, size);
    }
    if (!size)
        firmprof_flush_if_stopped();
    firmprof_reader_release(claim);
    return size != 0;
}

#if FIRMPROF_TRANSPORT_IN_SAMPLER
FIRMPROF_INLINE void firmprof_drain(struct firmprof_ring *ring)
{
    (void)ring;
    firmprof_poll();
}
#endif

#if FIRMPROF_TRANSPORT_READABLE
FIRMPROF_FUNCTION size_t firmprof_read(void *buffer, size_t size)
{
    volatile bool *claim = firmprof_reader_claim();
    if (!claim)
        return 0;
    const uint8_t *bytes;
    size_t done = 0;
    for (size_t offered; done < size && (offered = firmprof_reader_peek(&bytes));) {
        size_t taken = offered < size - done ? offered : size - done;
        if (FIRMPROF_TRANSPORT_LINES && done && taken < offered)
            break;
        for (size_t i = 0; i < taken; i++)
            ((volatile uint8_t *)buffer)[done++] = bytes[i]; /* or the compiler calls memcpy */
        firmprof_reader_advance(taken, offered);
    }
    firmprof_reader_release(claim);
    return done;
}
#endif

FIRMPROF_INLINE void firmprof_label_ring(struct firmprof_ring *ring)
{
    ring->label.slots = FIRMPROF_RING_SLOTS;
    ring->label.slot_bytes = sizeof *ring->slots;
    if (FIRMPROF_TRANSPORT_OVERWRITES && !ring->label.magic)
        ring->label.flags |= FIRMPROF_RING_RECORDER;
    ring->label.magic = FIRMPROF_RING_MAGIC;
    ring->label.inverse_magic = ~ring->label.magic;
}

#endif

FIRMPROF_FUNCTION static void firmprof_drain_with_key(struct firmprof_core *core, uint32_t flag)
{
    firmprof_label_ring(&core->ring);
#if FIRMPROF_RING_FILLS
    firmprof_throttle_reset();
#endif
    firmprof_packet_key(core, flag);
    if (FIRMPROF_TRANSPORT_IN_SAMPLER)
        firmprof_drain(&core->ring);
}
