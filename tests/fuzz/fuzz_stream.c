/* The device's stream, raw, in a terminal's log or in a RAM dump: as any bytes, and as packets with
 * valid checks, so that records are reached. */
#include "common/link.h"
#include "common/stream.h"
#include "input/link/replay.h"
#include "input/stream/packet.h"
#include "support.h"

static void ignore_log(void *data, const char *line)
{
    (void)data, (void)line;
}

static void receive(const uint8_t *bytes, size_t size, Origin origin, Modules *modules)
{
    g_autoptr(Profile) profile = profile_new();
    profile->keep_timeline = true;
    g_autoptr(Resolver) resolver = resolver_new(profile, modules);
    Capture capture = {.modules = modules,
                       .profile = profile,
                       .resolver = resolver,
                       .sample_limit = UINT64_MAX,
                       .duration_limit = UINT64_MAX,
                       .show_log = ignore_log};
    g_autoptr(Receiver) receiver = receiver_new(&capture, origin);
    Input input = {.bytes = bytes, .size = size, .progress.due = INT64_MAX};
    Replay replay = {&input, receiver, .kind = replay_recognise(bytes, size)};
    SourceStep step = size ? SOURCE_MORE : SOURCE_ENDED;
    while (step == SOURCE_MORE)
        step = replay_step(&replay, NULL);
    if (step == SOURCE_ENDED && receiver_finish(receiver, NULL))
        fuzz_show(profile, size);
}

/* Writes the check after the first `size` bytes of a packet. */
static void seal(uint8_t *packet, size_t size)
{
    uint32_t check = 0;
    for (size_t at = 0; at < size; at += sizeof check) {
        uint32_t word = 0;
        memcpy(&word, packet + at, MIN(sizeof word, size - at));
        check = firmprof_check_word(check, GUINT32_FROM_LE(word));
    }
    memcpy(packet + size, &(uint32_t){GUINT32_TO_LE(check)}, FIRMPROF_PACKET_CHECK);
}

/* Makes a changed capture valid again. */
static void seal_all(uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at + FIRMPROF_PACKET_HEADER < size; at++) {
        size_t checked = FIRMPROF_PACKET_HEADER + bytes[at + 2];
        if (bytes[at] == FIRMPROF_PACKET_MAGIC && at + checked + FIRMPROF_PACKET_CHECK <= size) {
            seal(bytes + at, checked);
            at += checked + FIRMPROF_PACKET_CHECK - 1;
        }
    }
}

/* Reads flags, a size and that much payload. One flag of no other use skips a sequence number. */
static void append_packet(GByteArray *stream, Cursor *bytes, uint16_t sequences[])
{
    uint8_t packet[FIRMPROF_PACKET_MAX];
    unsigned flags = cursor_byte(bytes);
    size_t size = cursor_byte(bytes) %
                  (FIRMPROF_PACKET_MAX - FIRMPROF_PACKET_HEADER - FIRMPROF_PACKET_CHECK + 1);
    size = MIN(size, cursor_left(bytes));
    uint16_t *sequence = &sequences[flags & FIRMPROF_PACKET_CORE_MASK];
    *sequence = (uint16_t)(*sequence + 1 + (flags >> 7));
    const uint8_t header[] = {
        FIRMPROF_PACKET_MAGIC,
        (uint8_t)(FIRMPROF_STREAM_VERSION << FIRMPROF_PACKET_VERSION_SHIFT | (flags & 15)),
        (uint8_t)size, (uint8_t)*sequence, (uint8_t)(*sequence >> 8)};
    memcpy(packet, header, sizeof header);
    memcpy(packet + sizeof header, cursor_take(bytes, size), size);
    size += sizeof header;
    seal(packet, size);
    g_byte_array_append(stream, packet, (guint)size + FIRMPROF_PACKET_CHECK);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(Modules) none = modules_new();
    receive(data, size, ORIGIN_FILE, none);

    g_autofree uint8_t *sealed = g_memdup2(data, size);
    seal_all(sealed, size);
    receive(sealed, size, ORIGIN_FILE, size % 4 == 1 ? none : fuzz_firmware());

    g_autoptr(GByteArray) stream = g_byte_array_new();
    uint16_t sequences[FIRMPROF_MAX_CORES] = {0};
    for (Cursor bytes = cursor_over(data, size); cursor_left(&bytes);)
        append_packet(stream, &bytes, sequences);
    receive(stream->data, stream->len, size % 2 ? ORIGIN_FILE : ORIGIN_SERIAL, none);

    /* The same packets as the start of a RAM dump whose label is right and whose ends are not. */
    const uint32_t label[] = {GUINT32_TO_LE(FIRMPROF_RING_MAGIC),
                              GUINT32_TO_LE(~FIRMPROF_RING_MAGIC), GUINT32_TO_LE(4),
                              GUINT32_TO_LE(64)};
    size_t ends = sizeof(uint32_t) + sizeof(struct firmprof_ring_ends);
    if (size >= ends) {
        g_byte_array_prepend(stream, data + size - ends, (guint)ends);
        g_byte_array_prepend(stream, (const uint8_t *)label, sizeof label);
        receive(stream->data, stream->len, ORIGIN_FILE, none);
    }
    return 0;
}
