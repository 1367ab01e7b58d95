#define _GNU_SOURCE /* memmem */
#include "input/link/replay.h"

#include "base/text.h"
#include "common/link.h"
#include "input/link/rings.h"
#include "input/stream/packet.h"

#define PIECE_BYTES 65536

/* More than the rings and RTT buffer of a RAM dump usually hold. */
#define STREAM_PACKETS 128

/* A ring that begins within the first piece ends within this. */
#define RING_SEARCH_BYTES ((4u << 20) + 2 * PIECE_BYTES)

/* A line that starts a packet. */
#define FIRST_LINE FIRMPROF_LINE_MARK "9"

static bool holds_rings(const uint8_t *bytes, size_t size)
{
    g_autoptr(GArray) rings = rings_find(bytes, size, 0);
    return rings->len > 0;
}

static bool holds_packets(const uint8_t *bytes, size_t size, unsigned count)
{
    Cursor cursor = cursor_over(bytes, size);
    while (count && packet_next(&cursor, false, &(Packet){0}))
        count--;
    return !count;
}

static bool holds_lines(const void *bytes, size_t size)
{
    return memmem(bytes, size, FIRST_LINE, strlen(FIRST_LINE)) != NULL;
}

/* NULL unless the bytes are UTF-16, as PowerShell saves a log. */
static char *narrow_text(const uint8_t *bytes, size_t size)
{
    const char *wide = text_wide_encoding(bytes, size);
    return wide ? g_convert((const char *)bytes, (gssize)size, "UTF-8", wide, &(gsize){0}, NULL,
                            NULL)
                : NULL;
}

SavedKind replay_recognise(const uint8_t *bytes, size_t size)
{
    if (!size)
        return SAVED_NOTHING;
    /* A stream shows at its start, which spares a search of what may be gigabytes. */
    size_t start = MIN(size, PIECE_BYTES);
    if (size > start && !holds_rings(bytes, MIN(size, RING_SEARCH_BYTES)) &&
        (holds_packets(bytes, start, STREAM_PACKETS) || holds_lines(bytes, start)))
        return SAVED_STREAM;
    if (holds_packets(bytes, size, 1))
        return holds_rings(bytes, size) ? SAVED_RAM : SAVED_STREAM;
    if (size >= SELFMAG && !memcmp(bytes, ELFMAG, SELFMAG))
        return SAVED_NOTHING;
    g_autofree char *text = narrow_text(bytes, size);
    return holds_lines(bytes, size) || (text && holds_lines(text, strlen(text))) ? SAVED_STREAM
                                                                                 : SAVED_NOTHING;
}

SourceStep replay_step(Replay *replay, GError **error)
{
    Input *input = replay->input;
    const uint8_t *bytes = input->bytes + replay->offset;
    size_t size = input->size - replay->offset;
    g_autofree char *text = replay->offset ? NULL : narrow_text(bytes, size);
    bool taken;
    if (replay->kind == SAVED_RAM) {
        taken = receiver_take_ram(replay->receiver, bytes, size, error);
    } else if (text && holds_lines(text, strlen(text))) {
        taken = receiver_take(replay->receiver, (const uint8_t *)text, strlen(text), error);
    } else {
        size = MIN(size, PIECE_BYTES);
        taken = receiver_take(replay->receiver, bytes, size, error);
    }
    input_advance(input, replay->offset += size);
    if (!taken)
        return SOURCE_FAILED;
    return replay->offset < input->size && !receiver_full(replay->receiver) ? SOURCE_MORE
                                                                            : SOURCE_ENDED;
}
