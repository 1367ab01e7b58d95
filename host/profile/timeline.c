#include "profile/timeline.h"

#include "base/varint.h"

/* A moment opens with its context, shifted above these. */
enum {
    KIND_MASK = 3,
    HAS_COUNT = 1 << 2,
    HAS_COUNTERS = 1 << 3,
    CONTEXT_SHIFT = 4,
};

void timeline_append(Timeline *timeline, const Moment *moment)
{
    GString *bytes = timeline->bytes;
    bool counted = moment->count > 1;
    bool counters = moment->cycles || moment->instructions || moment->event;
    varint_append(bytes, (uint64_t)moment->context << CONTEXT_SHIFT | moment->kind |
                             (counted ? HAS_COUNT : 0) | (counters ? HAS_COUNTERS : 0));
    varint_append(bytes, moment->weight);
    /* A sample usually starts where the last ended, so this is zero or small, of either sign. */
    uint64_t gap = moment->time - moment->weight - timeline->time;
    varint_append(bytes, gap << 1 ^ (0 - (gap >> 63)));
    timeline->time = moment->time;
    if (counted)
        varint_append(bytes, moment->count);
    if (counters) {
        varint_append(bytes, moment->cycles);
        varint_append(bytes, moment->instructions);
        varint_append(bytes, moment->event);
    }
}

void timeline_empty(Timeline *timeline)
{
    g_string_truncate(timeline->bytes, 0);
    timeline->time = 0;
}

TimelineReader timeline_read(const Timeline *timeline)
{
    return (TimelineReader){cursor_over(timeline->bytes->str, timeline->bytes->len), 0};
}

bool timeline_next(TimelineReader *reader, Moment *moment)
{
    Cursor *cursor = &reader->cursor;
    if (!cursor_left(cursor))
        return false;
    uint64_t head = cursor_varint(cursor);
    *moment = (Moment){.kind = (MomentKind)(head & KIND_MASK),
                       .context = (uint32_t)(head >> CONTEXT_SHIFT),
                       .weight = cursor_varint(cursor)};
    uint64_t gap = cursor_varint(cursor);
    moment->time = reader->time += moment->weight + (gap >> 1 ^ (0 - (gap & 1)));
    moment->count = head & HAS_COUNT ? cursor_varint(cursor) : 1;
    if (head & HAS_COUNTERS) {
        moment->cycles = cursor_varint(cursor);
        moment->instructions = cursor_varint(cursor);
        moment->event = cursor_varint(cursor);
    }
    if (moment->kind > MOMENT_LOSS)
        cursor->overrun = true;
    return !cursor->overrun;
}
