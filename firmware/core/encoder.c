#include "encoder.h"

/* With the fixed bytes, a record of this many addresses fits the smallest packet. */
#define FIRMPROF_FRAMES_A_RECORD 8u

/* The most that the STATE, LATE and CLOCK records take together. */
#define FIRMPROF_NEWS_BYTES (3 + 5 * FIRMPROF_VARINT_MAX_BYTES)

FIRMPROF_IN_SAMPLER static uint8_t *firmprof_put_pair(uint8_t *at, enum firmprof_record record,
                                                      uint32_t first, uint32_t second)
{
    *at++ = (uint8_t)record;
    return firmprof_put_varint(firmprof_put_varint(at, first), second);
}

FIRMPROF_INLINE void firmprof_put_news(struct firmprof_core *core, uint32_t state)
{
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
        at = firmprof_put_pair(at, FIRMPROF_RECORD_LATE, schedule->late, schedule->cells);
    schedule->skipped = 0;
    encoder->news = 0;
    encoder->at = at;
}

FIRMPROF_IN_SAMPLER static bool firmprof_encode_preamble(struct firmprof_core *core, uint32_t state,
                                                         const struct firmprof_task *task)
{
    struct firmprof_encoder *encoder = &core->encoder;
    struct firmprof_stack *stack = &core->stack;

    /* A key can only come here, since no packet is open when one is due. */
    if (!firmprof_packet_reserve(core, FIRMPROF_NEWS_BYTES))
        return false;
    firmprof_put_news(core, state);
    if (!firmprof_tasks_announce(core, task))
        return false;
    if (stack->kept > encoder->depth)
        stack->kept = encoder->depth;

    while (!firmprof_sample_fits(core)) {
        uint32_t pushed = stack->depth - 1 - stack->kept;
        if (pushed > FIRMPROF_FRAMES_A_RECORD)
            pushed = FIRMPROF_FRAMES_A_RECORD;
        if ((size_t)(encoder->limit - encoder->at) <
            FIRMPROF_SAMPLE_FIXED_BYTES + (pushed + 1) * FIRMPROF_ADDRESS_MAX_BYTES) {
            if (!firmprof_packet_open(core))
                return false;
            continue;
        }
        const struct firmprof_frame *first = stack->frames + stack->kept;
        uint8_t *at = firmprof_put_pair(encoder->at, FIRMPROF_RECORD_FRAMES, stack->kept, pushed);
        encoder->at = firmprof_put_returns(core, at, first, first + pushed, &encoder->last_unit);
        encoder->depth = stack->kept += pushed;
    }
    return true;
}
