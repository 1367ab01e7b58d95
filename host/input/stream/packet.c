#include "input/stream/packet.h"

#include <glib.h>
#include <string.h>

#include "common/stream.h"

static bool check_holds(const uint8_t *bytes, size_t checked)
{
    uint32_t check = 0;
    for (size_t at = 0; at < checked; at += 4) {
        uint32_t word;
        memcpy(&word, bytes + at, sizeof word);
        word = GUINT32_FROM_LE(word);
        if (checked - at < 4)
            word &= (1u << 8 * (checked - at)) - 1;
        check = firmprof_check_word(check, word);
    }
    Cursor stored = cursor_over(bytes + checked, FIRMPROF_PACKET_CHECK);
    return check == cursor_integer(&stored, FIRMPROF_PACKET_CHECK, false);
}

bool packet_next(Cursor *bytes, bool more, Packet *packet)
{
    for (; cursor_left(bytes); bytes->at++) {
        const uint8_t *start = memchr(bytes->at, FIRMPROF_PACKET_MAGIC, cursor_left(bytes));
        if (!start)
            break;
        bytes->at = start;
        size_t payload = cursor_left(bytes) >= FIRMPROF_PACKET_HEADER ? start[2] : 0;
        size_t size = FIRMPROF_PACKET_HEADER + payload + FIRMPROF_PACKET_CHECK;
        if (size > FIRMPROF_PACKET_MAX)
            continue;
        if (size > cursor_left(bytes)) {
            if (more)
                return false;
        } else if (check_holds(start, size - FIRMPROF_PACKET_CHECK)) {
            *packet = (Packet){
                .bytes = cursor_take(bytes, size),
                .size = size,
                .payload = cursor_over(start + FIRMPROF_PACKET_HEADER, payload),
                .version = start[1] >> FIRMPROF_PACKET_VERSION_SHIFT,
                .core = start[1] & FIRMPROF_PACKET_CORE_MASK,
                .sequence = (uint16_t)(start[3] | start[4] << 8),
                .key = start[1] & FIRMPROF_PACKET_KEY,
            };
            return true;
        }
    }
    bytes->at = bytes->end;
    return false;
}
