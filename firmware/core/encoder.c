#include "encoder.h"

/* The most that the STATE, LATE and CLOCK records take together. */
#define FIRMPROF_NEWS_BYTES (3 + 5 * FIRMPROF_VARINT_MAX_BYTES)

/* The most that a sample takes if it pushes so many frames. */
#define FIRMPROF_SAMPLE_BYTES(pushed)                                                              \
    (1 + ((pushed) + 1) * FIRMPROF_ADDRESS_MAX_BYTES +                                             \
     FIRMPROF_COUNTERS_A_SAMPLE * FIRMPROF_COUNT_BYTES)

/* The most that a FRAMES record takes besides its addresses. */
#define FIRMPROF_FRAMES_BYTES 4

FIRMPROF_INLINE uint8_t *firmprof_put_delta(uint8_t *at, uint32_t unit, uint32_t last)
{
    uint32_t near = unit - last + FIRMPROF_NEAR_SPAN / 2;
    if (near < FIRMPROF_NEAR_SPAN) {
        at[0] = (uint8_t)(FIRMPROF_ADDRESS_NEAR + (near >> 8));
        at[1] = (uint8_t)near;
        return at + 2;
    }
    FIRMPROF_OPAQUE(near);
    uint32_t far = near + (FIRMPROF_FAR_SPAN - FIRMPROF_NEAR_SPAN) / 2;
    if (FIRMPROF_LIKELY(far < FIRMPROF_FAR_SPAN)) {
        at[0] = (uint8_t)(FIRMPROF_ADDRESS_FAR + (far >> 16));
        at[1] = (uint8_t)far;
        at[2] = (uint8_t)(far >> 8);
        return at + 3;
    }
    *at++ = FIRMPROF_ADDRESS_WHOLE;
    return firmprof_put_word(at, unit);
}

/* Writes the return addresses from `frame` up to `end`; `last` is the unit written before them. */
FIRMPROF_INLINE uint8_t *firmprof_put_returns(struct firmprof_core *core, uint8_t *at,
                                              const struct firmprof_frame *frame,
                                              const struct firmprof_frame *end, uint32_t *last)
{
    uint32_t *dictionary = core->dictionary;
    FIRMPROF_OPAQUE(dictionary);
    while (frame != end) {
        FIRMPROF_OPAQUE(frame);
        uint32_t unit = frame++->address >> firmprof_cpu_shift(FIRMPROF_CPU);
        uint32_t slot = firmprof_dictionary_slot(unit, FIRMPROF_DICTIONARY_BITS);
        if (dictionary[slot] == unit) {
            *at++ = (uint8_t)slot;
        } else {
            FIRMPROF_OPAQUE(unit);
            dictionary[slot] = unit;
            at = firmprof_put_delta(at, unit, *last);
        }
        *last = unit;
    }
    return at;
}

/* Whether there is nothing to write but one sample record, and room for that. */
FIRMPROF_INLINE bool firmprof_sample_is_ordinary(const struct firmprof_encoder *encoder,
                                                 const struct firmprof_stack *stack)
{
    uint32_t pushed = stack->depth - 1 - stack->kept;
    return !encoder->news && encoder->next_state == encoder->state &&
           encoder->depth - stack->kept <= FIRMPROF_SAMPLE_MAX_POP &&
           pushed <= FIRMPROF_SAMPLE_MAX_PUSH &&
           (ptrdiff_t)FIRMPROF_SAMPLE_BYTES(pushed) <= encoder->limit - encoder->at;
}

FIRMPROF_IN_SAMPLER FIRMPROF_COLD static uint8_t *
firmprof_put_pair(uint8_t *at, enum firmprof_record record, uint32_t first, uint32_t second)
{
    *at++ = (uint8_t)record;
    return firmprof_put_varint(firmprof_put_varint(at, first), second);
}

FIRMPROF_INLINE void firmprof_put_news(struct firmprof_core *core)
{
    uint32_t state = core->encoder.next_state;
    struct firmprof_encoder *encoder = &core->encoder;
    struct firmprof_schedule *schedule = &core->schedule;
    uint8_t *at = encoder->at;
    if (state != encoder->state) {
        *at++ = FIRMPROF_RECORD_STATE;
        at = firmprof_put_varint(at, state);
        encoder->state = state;
    }
    if (encoder->news & FIRMPROF_NEWS_CLOCK)
        at = firmprof_put_pair(at, FIRMPROF_RECORD_CLOCK, schedule->skipped, core->key.cell_ticks);
    if (encoder->news & FIRMPROF_NEWS_LATE)
        at = firmprof_put_pair(at, FIRMPROF_RECORD_LATE, schedule->began - schedule->moment,
                               schedule->cells);
    schedule->skipped = 0;
    encoder->news = 0;
    encoder->at = at;
}

/* Everything out of the ordinary: opens packets, announces news, and pops what a sample record
 * cannot. Returns the frames to send ahead in a FRAMES record, or -1 if the ring is full. */
FIRMPROF_IN_SAMPLER FIRMPROF_COLD static int firmprof_encode_preamble(struct firmprof_core *core)
{
    struct firmprof_encoder *encoder = &core->encoder;
    struct firmprof_stack *stack = &core->stack;

    /* A key can only come here, since no packet is open when one is due. */
    if (!firmprof_packet_reserve(core, FIRMPROF_NEWS_BYTES))
        return -1;
    firmprof_put_news(core);
    if (!firmprof_tasks_announce(core, FIRMPROF_TASK_OF(&core->target)))
        return -1;
    if (stack->kept > encoder->depth)
        stack->kept = encoder->depth;

    uint32_t pushed = stack->depth - 1 - stack->kept;
    uint32_t ahead = pushed > FIRMPROF_SAMPLE_MAX_PUSH ? FIRMPROF_SAMPLE_MAX_PUSH : 0;
    if (!firmprof_packet_reserve(core, FIRMPROF_FRAMES_BYTES +
                                           FIRMPROF_SAMPLE_BYTES(ahead ? ahead : pushed)))
        return -1;
    if (ahead || encoder->depth - stack->kept > FIRMPROF_SAMPLE_MAX_POP) {
        encoder->at = firmprof_put_pair(encoder->at, FIRMPROF_RECORD_FRAMES, stack->kept, ahead);
        encoder->depth = stack->kept;
    }
    return (int)ahead;
}

/* The addresses of a FRAMES record. */
FIRMPROF_IN_SAMPLER FIRMPROF_COLD static void firmprof_encode_ahead(struct firmprof_core *core,
                                                                    uint32_t count)
{
    struct firmprof_encoder *encoder = &core->encoder;
    const struct firmprof_frame *first = core->stack.frames + core->stack.kept;
    encoder->depth = core->stack.kept += count;
    encoder->at =
        firmprof_put_returns(core, encoder->at, first, first + count, &encoder->last_unit);
}

FIRMPROF_IN_SAMPLER static void firmprof_encode(struct firmprof_core *core)
{
    core = firmprof_known(core);
    struct firmprof_encoder *encoder = &core->encoder;
    struct firmprof_stack *stack = &core->stack;
    FIRMPROF_NEAR(stack);
    encoder->next_state |= stack->end;
    int ahead = 0;
    if (FIRMPROF_UNLIKELY(!firmprof_sample_is_ordinary(encoder, stack)))
        while ((ahead = firmprof_encode_preamble(core)) > 0)
            firmprof_encode_ahead(core, (uint32_t)ahead);

    if (FIRMPROF_UNLIKELY(ahead < 0)) {
        core->key.lost++;
        firmprof_sample_counters_skip(core);
        encoder->news &= ~(uint32_t)FIRMPROF_NEWS_LATE;
        encoder->until_key = 0;
    } else {
        uint32_t kept = stack->kept, depth = stack->depth - 1, last = encoder->last_unit;
        const struct firmprof_frame *end = stack->frames + depth;
        uint8_t *at = encoder->at;
        *at++ = (uint8_t)((encoder->depth - kept) << 4 | (depth - kept));
        encoder->depth = depth;
        at = firmprof_put_returns(core, at, stack->frames + kept, end, &last);
        encoder->last_unit = end->address >> firmprof_cpu_shift(FIRMPROF_CPU);
        at = firmprof_put_delta(at, encoder->last_unit, last);
        encoder->at = firmprof_sample_counters_put(core, at);
        if (FIRMPROF_UNLIKELY(--encoder->until_key <= encoder->close_at))
            firmprof_packet_close(core);
    }
    core->key.taken++;
}
