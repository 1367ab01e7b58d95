/* A measured result, as a row of a table or as a note in the stream. */

#include "counter_slots.h"
#include "note.h"
#include "result.h"

/* Polls without progress after which the link is taken to be dead. */
#define FIRMPROF_SEND_PATIENCE (1ul << 20)

enum {
    FIRMPROF_EVENT_COLUMN = 28,
    FIRMPROF_NUMBER_COLUMN = 11
};

FIRMPROF_IN_RODATA("format") static const struct {
    char heading[104], unavailable[16], overflowed[32];
    char unstable[16], from_timer[32], median_estimated[24];
} firmprof_words = {
    "Event                              Runs    Minimum     Median       Mean    Maximum\n",
    "  (unavailable)",
    "  (too long for this counter)",
    "  (unstable)",
    "  (estimated with a timer)",
    "  (median estimated)",
};

/* Text that does not fit before `end` is cut. */
struct firmprof_row {
    char *at, *end;
};

FIRMPROF_IN_TEXT("format")
static void firmprof_row_put(struct firmprof_row *row, ptrdiff_t spaces, const char *text)
{
    for (; spaces > 0 && row->at != row->end; spaces--)
        *row->at++ = ' ';
    while (*text && row->at != row->end)
        *row->at++ = *text++;
    *row->at = 0;
}

/* By hand, since small C libraries print no 64-bit numbers. */
FIRMPROF_IN_TEXT("format")
static void firmprof_row_number(struct firmprof_row *row, bool known, uint64_t number)
{
    char digits[22], *end = digits + sizeof digits - 1, *at = end;
    *at = 0;
    do {
        uint64_t tens = firmprof_divide(number, 10);
        *--at = (char)(known ? '0' + number - 10 * tens : '-');
        number = tens;
    } while (known && number);
    *--at = ' ';
    firmprof_row_put(row, FIRMPROF_NUMBER_COLUMN - (end - at), at);
}

FIRMPROF_IN_TEXT("format")
void firmprof_format_result(char text[FIRMPROF_ROW_BYTES], const struct firmprof_result *result)
{
    const char newline[] = {'\n', 0}, *none = newline + 1;
    const bool counted = result->status == FIRMPROF_COUNTED;
    struct firmprof_row row = {text, text + FIRMPROF_ROW_BYTES - 1};
    if (!result->index) {
        if (result->name) {
            row.end = text + 64;
            firmprof_row_put(&row, 0, result->name);
            row.end = text + FIRMPROF_ROW_BYTES - 1;
            firmprof_row_put(&row, 0, newline);
        }
        firmprof_row_put(&row, 0, firmprof_words.heading);
    }
    const char *start = row.at;
    firmprof_row_put(&row, 0, result->event.name);
    firmprof_row_put(&row, FIRMPROF_EVENT_COLUMN - (row.at - start), none);
    firmprof_row_number(&row, counted, result->count);
    firmprof_row_number(&row, counted, result->minimum);
    firmprof_row_number(&row, counted && !result->region, result->median);
    firmprof_row_number(&row, counted, result->mean);
    firmprof_row_number(&row, counted, result->maximum);
    firmprof_row_put(&row, 0,
                     result->status == FIRMPROF_UNAVAILABLE  ? firmprof_words.unavailable
                     : result->status == FIRMPROF_OVERFLOWED ? firmprof_words.overflowed
                                                             : none);
    firmprof_row_put(&row, 0, result->unstable ? firmprof_words.unstable : none);
    firmprof_row_put(&row, 0, result->from_timer ? firmprof_words.from_timer : none);
    firmprof_row_put(&row, 0, result->median_estimated ? firmprof_words.median_estimated : none);
    firmprof_row_put(&row, *result->event.description ? 2 : 0, result->event.description);
}

FIRMPROF_IN_TEXT("send") static uint8_t *firmprof_put_wide(uint8_t *at, uint64_t value)
{
    for (; value > UINT32_MAX; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    return firmprof_put_varint(at, (uint32_t)value);
}

FIRMPROF_INLINE size_t firmprof_result_note(uint8_t *note, const struct firmprof_result *result)
{
    note[0] = FIRMPROF_COUNTERS_RESULT;
    note[1] = (uint8_t)((result->region ? FIRMPROF_RESULT_REGION : 0) |
                        (result->unstable ? FIRMPROF_RESULT_UNSTABLE : 0) |
                        (result->status != FIRMPROF_COUNTED ? FIRMPROF_RESULT_UNAVAILABLE : 0) |
                        (result->from_timer ? FIRMPROF_RESULT_FROM_TIMER : 0));
    uint32_t unit = (uint32_t)(uintptr_t)result->function >> firmprof_cpu_shift(FIRMPROF_CPU);
    uint8_t *at = firmprof_put_wide(firmprof_put_wide(note + 2, unit), result->count);
    at = firmprof_put_wide(firmprof_put_wide(at, result->minimum), result->median);
    at = firmprof_put_wide(firmprof_put_wide(at, result->maximum), result->total);
    for (const char *event = result->event.name; (*at++ = (uint8_t)*event); event++)
        ;
    for (const char *name = result->name; name && *name && at != note + FIRMPROF_NOTE_MAX_BYTES;)
        *at++ = (uint8_t)*name++;
    return (size_t)(at - note);
}

/* Outside a run, a note travels in one of its own, which has no rate and ends as it begins. The key
 * is put back, since the timer may be running by it. */
FIRMPROF_INLINE int firmprof_note_alone(struct firmprof_core *core, const uint8_t *note,
                                        size_t size)
{
    firmprof_label_ring(&core->ring);
    if (!firmprof_ring_has_room(&core->ring, false))
        return FIRMPROF_ERROR_FULL;
    const struct firmprof_key key = core->key;
    core->key.flags = 0;
    firmprof_describe_run(&core->key, 1, 1);
    core->key.rate = 0;
    core->key.flags |= FIRMPROF_KEY_STARTED | FIRMPROF_KEY_STOPPED;
    core->encoder.until_key = 0;
    firmprof_packet_open(core);
    core->key = key;
    bool sent = firmprof_put_note(core, FIRMPROF_NOTE_COUNTERS, note, size);
    firmprof_packet_close(core);
    firmprof_drain(&core->ring);
    return sent ? FIRMPROF_OK : FIRMPROF_ERROR_FULL;
}

FIRMPROF_IN_TEXT("send")
int firmprof_send_result(void *unused, const struct firmprof_result *result)
{
    (void)unused;
    if (!result)
        return FIRMPROF_ERROR_ARGUMENT;
    if (!firmprof_transport_open())
        return FIRMPROF_ERROR_TRANSPORT;
    uint8_t note[FIRMPROF_NOTE_MAX_BYTES];
    size_t size = firmprof_result_note(note, result);

    int error = FIRMPROF_ERROR_FULL;
    for (uint32_t polls = 0; error == FIRMPROF_ERROR_FULL && polls < FIRMPROF_SEND_PATIENCE;
         polls++) {
        uint32_t mask = firmprof_arch_mask();
        struct firmprof_core *core = firmprof_this_core();
        error = core->running ? firmprof_note(FIRMPROF_NOTE_COUNTERS, note, size)
                              : firmprof_note_alone(core, note, size);
        firmprof_arch_unmask(mask);
        firmprof_poll();
    }
    return error;
}
