/* Writes what changed since the last sample. */
#ifndef FIRMPROF_CORE_ENCODER_H
#define FIRMPROF_CORE_ENCODER_H

#include "packet.h"
#include "tasks.h"

#if FIRMPROF_SAMPLE_COUNTERS
#include "sample_counters.h"
#else
#define FIRMPROF_COUNTERS_A_SAMPLE 0
#define firmprof_sample_counters_start(core) ((void)0)
#define firmprof_sample_counters_put(core, at) (at)
#endif

/* The most that a sample takes besides its addresses: a task switch, its first byte, its counters.
 */
#define FIRMPROF_SAMPLE_FIXED_BYTES (3 + FIRMPROF_COUNTERS_A_SAMPLE * FIRMPROF_VARINT_MAX_BYTES)

/* Everything out of the ordinary: opens packets, announces news, and sends ahead the frames that
 * one record cannot hold. Returns false if the ring is full. */
static bool firmprof_encode_preamble(struct firmprof_core *core, uint32_t state,
                                     const struct firmprof_task *task);

FIRMPROF_INLINE uint8_t *firmprof_put_delta(uint8_t *at, uint32_t unit, uint32_t last)
{
    uint32_t near = unit - last + FIRMPROF_NEAR_SPAN / 2;
    if (near < FIRMPROF_NEAR_SPAN) {
        at[0] = (uint8_t)(FIRMPROF_ADDRESS_NEAR + (near >> 8));
        at[1] = (uint8_t)near;
        return at + 2;
    }
    uint32_t far = unit - last + FIRMPROF_FAR_SPAN / 2;
    if (FIRMPROF_LIKELY(far < FIRMPROF_FAR_SPAN)) {
        at[0] = (uint8_t)(FIRMPROF_ADDRESS_FAR + (far >> 16));
        at[1] = (uint8_t)far;
        at[2] = (uint8_t)(far >> 8);
        return at + 3;
    }
    *at++ = FIRMPROF_ADDRESS_WHOLE;
    for (unsigned i = 0; i < 4; i++, unit >>= 8)
        *at++ = (uint8_t)unit;
    return at;
}

/* Writes the return addresses from `frame` up to `end`; `last` is the unit written before them. */
FIRMPROF_INLINE uint8_t *firmprof_put_returns(struct firmprof_core *core, uint8_t *at,
                                              const struct firmprof_frame *frame,
                                              const struct firmprof_frame *end, uint32_t *last)
{
    for (; frame != end; frame++) {
        uint32_t unit = frame->address >> firmprof_cpu_shift(FIRMPROF_CPU);
        uint32_t slot = firmprof_dictionary_slot(unit, FIRMPROF_DICTIONARY_BITS);
        if (core->dictionary[slot] == unit) {
            *at++ = (uint8_t)slot;
        } else {
            core->dictionary[slot] = unit;
            at = firmprof_put_delta(at, unit, *last);
        }
        *last = unit;
    }
    return at;
}

/* Whether the stack's change fits one sample record in the open packet. */
FIRMPROF_INLINE bool firmprof_sample_fits(const struct firmprof_core *core)
{
    uint32_t addresses = core->stack.depth - core->stack.kept;
    return core->encoder.depth - core->stack.kept <= FIRMPROF_SAMPLE_MAX_POP &&
           addresses <= FIRMPROF_SAMPLE_MAX_PUSH + 1 &&
           FIRMPROF_SAMPLE_FIXED_BYTES + addresses * FIRMPROF_ADDRESS_MAX_BYTES <=
               (size_t)(core->encoder.limit - core->encoder.at);
}

/* Writes `core->stack` as one sample, or counts it as lost. */
FIRMPROF_INLINE void firmprof_encode(struct firmprof_core *core, uint32_t state,
                                     const struct firmprof_task *task)
{
    struct firmprof_encoder *encoder = &core->encoder;
    if (FIRMPROF_UNLIKELY(encoder->news || state != encoder->state ||
                          !firmprof_sample_fits(core)) &&
        !firmprof_encode_preamble(core, state, FIRMPROF_OS_TASKS ? task : NULL)) {
        core->key.taken++;
        core->key.lost++;
        encoder->news &= ~(uint32_t)FIRMPROF_NEWS_LATE;
        encoder->until_key = 0;
        return;
    }

    uint32_t kept = core->stack.kept, returns = core->stack.depth - 1, last = encoder->last_unit;
    const struct firmprof_frame *pc = core->stack.frames + returns;
    uint8_t *at = encoder->at;
    *at++ = (uint8_t)((encoder->depth - kept) << 4 | (returns - kept));
    encoder->depth = returns;
    at = firmprof_put_returns(core, at, core->stack.frames + kept, pc, &last);
    encoder->last_unit = pc->address >> firmprof_cpu_shift(FIRMPROF_CPU);
    at = firmprof_put_delta(at, encoder->last_unit, last);
    encoder->at = firmprof_sample_counters_put(core, at);

    core->key.taken++;
    if (FIRMPROF_UNLIKELY(--encoder->until_key <= encoder->close_at))
        firmprof_packet_close(core);
}

#endif
