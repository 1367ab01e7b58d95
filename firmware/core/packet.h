/* Frames records into checked packets. Call these in the sampler or with interrupts masked. */
#ifndef FIRMPROF_CORE_PACKET_H
#define FIRMPROF_CORE_PACKET_H

#include "state.h"

#define FIRMPROF_PAYLOAD_BYTES                                                                     \
    (4 * FIRMPROF_SLOT_WORDS - FIRMPROF_PACKET_HEADER - FIRMPROF_PACKET_CHECK)

/* In line, since a call in the encoder's loop would have RV32 save a dozen registers each time. */
FIRMPROF_INLINE uint8_t *firmprof_put_word(uint8_t *at, uint32_t word)
{
    at[0] = (uint8_t)word;
    at[1] = (uint8_t)(word >> 8);
    at[2] = (uint8_t)(word >> 16);
    at[3] = (uint8_t)(word >> 24);
    return at + 4;
}

/* Closes the open packet, if any, and opens another; it starts with a key if one is due. Returns
 * false if the ring is full. */
static bool firmprof_packet_open(struct firmprof_core *core);

/* Publishes the open packet, if any. */
static void firmprof_packet_close(struct firmprof_core *core);

/* Makes room for a record at `encoder.at`. */
FIRMPROF_INLINE bool firmprof_packet_reserve(struct firmprof_core *core, size_t bytes)
{
    while ((size_t)(core->encoder.limit - core->encoder.at) < bytes)
        if (!firmprof_packet_open(core))
            return false;
    return true;
}

/* Sends a key with `flag` set, in a packet of its own. */
FIRMPROF_INLINE bool firmprof_packet_key(struct firmprof_core *core, uint32_t flag)
{
    core->encoder.until_key = 0;
    core->key.flags |= flag;
    bool sent = firmprof_packet_open(core);
    firmprof_packet_close(core);
    return sent;
}

#endif
