#include "packet.h"

#include "encoder.h"
#include "tasks.h"

FIRMPROF_IN_SAMPLER static void firmprof_packet_close(struct firmprof_core *core)
{
    uint8_t *end = core->encoder.at;
    if (!end)
        return;
    core->encoder.at = core->encoder.limit = NULL;

    uint32_t *word = firmprof_ring_slot(&core->ring);
    uint8_t *packet = (uint8_t *)word;
    packet[2] = (uint8_t)(end - packet - FIRMPROF_PACKET_HEADER);
    end[0] = end[1] = end[2] = 0;

    uint32_t check = 0;
    do
        check = firmprof_check_word(check, firmprof_little_endian(*word++));
    while ((const uint8_t *)word < end);
    firmprof_put_word(end, check);
    firmprof_ring_push(&core->ring);
}

/* After a key the host knows nothing else, so the encoder forgets too. */
FIRMPROF_INLINE uint8_t *firmprof_put_key(struct firmprof_core *core, uint8_t *at)
{
    *at++ = FIRMPROF_RECORD_KEY;
    *at++ = FIRMPROF_KEY_WORDS;
    const uint32_t *words = (const uint32_t *)&core->key;
    for (unsigned i = 0; i < FIRMPROF_KEY_WORDS; i++)
        at = firmprof_put_varint(at, words[i]);
    firmprof_tasks_forget(core);
    core->key.flags &= ~(uint32_t)FIRMPROF_KEY_STARTED;

    /* Volatile, or the compiler calls memset, which may be in flash. */
    volatile uint32_t *dictionary = core->dictionary;
    for (; dictionary != core->dictionary + (1 << FIRMPROF_DICTIONARY_BITS); dictionary += 2)
        dictionary[0] = 0, dictionary[1] = 0;
    core->encoder.depth = core->encoder.last_unit = core->encoder.state = 0;
    core->encoder.news &= ~(uint32_t)FIRMPROF_NEWS_CLOCK;
    core->schedule.skipped = 0;
    core->encoder.until_key = FIRMPROF_KEY_INTERVAL;
    return firmprof_sample_counters_describe(core, at);
}

FIRMPROF_IN_SAMPLER static bool firmprof_packet_open(struct firmprof_core *core)
{
    struct firmprof_encoder *encoder = &core->encoder;
    firmprof_packet_close(core);
    if (!firmprof_ring_has_room(&core->ring, core->key.flags & FIRMPROF_KEY_STOPPED))
        return false;

    uint8_t *packet = (uint8_t *)firmprof_ring_slot(&core->ring);
    uint32_t sequence = firmprof_ring_sequence(&core->ring);
    packet[0] = FIRMPROF_PACKET_MAGIC;
    packet[1] = (uint8_t)(FIRMPROF_STREAM_VERSION << FIRMPROF_PACKET_VERSION_SHIFT |
                          firmprof_core_number());
    packet[3] = (uint8_t)sequence;
    packet[4] = (uint8_t)(sequence >> 8);
    encoder->at = packet + FIRMPROF_PACKET_HEADER;
    encoder->limit = encoder->at + FIRMPROF_PAYLOAD_BYTES;
    if (!encoder->until_key) {
        packet[1] |= FIRMPROF_PACKET_KEY;
        encoder->at = firmprof_put_key(core, encoder->at);
    }

    /* No sample waits much longer than a quarter of a second for its packet to fill. */
    uint32_t patience = core->key.rate / 4 + 1;
    encoder->close_at = encoder->until_key > patience ? encoder->until_key - patience : 0;
    return true;
}
