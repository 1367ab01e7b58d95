/* Each sample's cycles, instructions and event: all since the last sample, the sampler's too. */
#ifndef FIRMPROF_CORE_SAMPLE_COUNTERS_H
#define FIRMPROF_CORE_SAMPLE_COUNTERS_H

#include "counter_slots.h"

/* FIRMPROF_SAMPLE_EVENT names a third event, with or without quotes. */
#ifdef FIRMPROF_SAMPLE_EVENT
#define FIRMPROF_COUNTERS_A_SAMPLE 3
#define FIRMPROF_SPELLED(words) #words
#define FIRMPROF_SPELL(words) FIRMPROF_SPELLED(words)
#else
#define FIRMPROF_COUNTERS_A_SAMPLE 2
#endif

static struct firmprof_sampled {
    uint32_t slots; /* those that work: FIRMPROF_SAMPLED_* */
    uint32_t cpu_hz;
#ifdef FIRMPROF_SAMPLE_EVENT
    struct firmprof_event event; /* in RAM, for the sampler */
#endif
} firmprof_sampled[FIRMPROF_CORES];

#define FIRMPROF_SAMPLED (&firmprof_sampled[firmprof_core_number()])

FIRMPROF_INLINE uint32_t firmprof_sampled_count(const struct firmprof_core *core, unsigned slot)
{
    if (FIRMPROF_LASTING_SLOTS >> slot & 1 && FIRMPROF_LIKELY(FIRMPROF_SAMPLED->slots >> slot & 1))
        return firmprof_slot_read(slot);
    return slot ? 0 : core->schedule.began;
}

/* For a lost sample, whose counts must not be charged to the next one's stack. */
FIRMPROF_IN_SAMPLER FIRMPROF_COLD static void
firmprof_sample_counters_skip(struct firmprof_core *core)
{
    core->counts[0].sent = firmprof_sampled_count(core, 0);
    core->counts[1].sent = firmprof_sampled_count(core, 1);
#ifdef FIRMPROF_SAMPLE_EVENT
    core->counts[2].sent = firmprof_sampled_count(core, 2);
#endif
}

/* Whether this CPU has the event that the options name. */
FIRMPROF_INLINE bool firmprof_sample_counters_known(void)
{
#ifdef FIRMPROF_SAMPLE_EVENT
    const char *name = FIRMPROF_SPELL(FIRMPROF_SAMPLE_EVENT);
    return firmprof_event_next(&name, &FIRMPROF_SAMPLED->event) == 1;
#else
    return true;
#endif
}

FIRMPROF_INLINE uint32_t firmprof_sampled_claim(unsigned slot, uint32_t code)
{
    return firmprof_slot_claim(code, 0, 1u << slot & FIRMPROF_LASTING_SLOTS) < 0 ? 0 : 1u << slot;
}

FIRMPROF_INLINE void firmprof_sample_counters_start(struct firmprof_core *core)
{
    struct firmprof_sampled *sampled = FIRMPROF_SAMPLED;
    sampled->cpu_hz = FIRMPROF_CPU_HZ;
    sampled->slots = firmprof_sampled_claim(0, FIRMPROF_CODE_CYCLES);
    sampled->slots |= firmprof_sampled_claim(1, FIRMPROF_CODE_INSTRUCTIONS);
    core->counts_missing =
        sampled->slots ^ (FIRMPROF_SAMPLED_CYCLES | FIRMPROF_SAMPLED_INSTRUCTIONS);
#ifdef FIRMPROF_SAMPLE_EVENT
    sampled->slots |= firmprof_sampled_claim(2, sampled->event.code);
#endif
    firmprof_sample_counters_skip(core);
}

FIRMPROF_INLINE void firmprof_sample_counters_stop(void)
{
    for (unsigned slot = 0; slot < FIRMPROF_SLOTS; slot++)
        if (FIRMPROF_SAMPLED->slots >> slot & 1)
            firmprof_slot_release(firmprof_core_number(), slot);
}

/* After each key, so that a reader who joins late knows what the counts are. */
FIRMPROF_INLINE uint8_t *firmprof_sample_counters_describe(struct firmprof_core *core,
                                                           uint8_t *note)
{
    if (!core->running)
        return note;
    struct firmprof_sampled *sampled = FIRMPROF_SAMPLED;
    for (unsigned slot = 0; slot < FIRMPROF_COUNTERS_A_SAMPLE; slot++)
        core->counts[slot].shift = 0;
    note[0] = FIRMPROF_RECORD_NOTE;
    note[1] = FIRMPROF_NOTE_COUNTERS;
    note[3] = FIRMPROF_COUNTERS_SAMPLED;
    note[4] = (uint8_t)sampled->slots;
    uint8_t *at = firmprof_put_varint(note + 5, sampled->cpu_hz);
#ifdef FIRMPROF_SAMPLE_EVENT
    for (const volatile char *name = sampled->event.name; *name; name++)
        *at++ = (uint8_t)*name;
#endif
    note[2] = (uint8_t)(at - note - 3);
    return at;
}

FIRMPROF_INLINE void firmprof_put_count(uint8_t *at, struct firmprof_count *count, uint32_t now)
{
    uint32_t sent = count->sent, shift = count->shift, mantissa = (now - sent) >> shift;
    while (FIRMPROF_UNLIKELY(mantissa >= 1u << FIRMPROF_COUNT_MANTISSA_BITS)) {
        mantissa >>= FIRMPROF_COUNT_STEP_BITS;
        count->shift = shift += FIRMPROF_COUNT_STEP_BITS;
    }
    count->sent = sent + (mantissa << shift);
    mantissa |= shift * ((1 << FIRMPROF_COUNT_MANTISSA_BITS) / FIRMPROF_COUNT_STEP_BITS);
    at[0] = (uint8_t)mantissa;
    at[1] = (uint8_t)(mantissa >> 8);
}

FIRMPROF_INLINE uint8_t *firmprof_sample_counters_put(struct firmprof_core *core, uint8_t *at)
{
    struct firmprof_count *counts = core->counts;
    uint32_t cycles, instructions __attribute__((unused)); /* where no counter lasts for them */
    if (FIRMPROF_LASTING_SLOTS & 2 && FIRMPROF_LIKELY(!core->counts_missing)) {
        cycles = firmprof_slot_read(0);
        instructions = firmprof_slot_read(1);
    } else {
        cycles = firmprof_sampled_count(core, 0);
        instructions = firmprof_sampled_count(core, 1);
    }
    firmprof_put_count(at, &counts[0], cycles);
    if (FIRMPROF_LASTING_SLOTS & 2)
        firmprof_put_count(at + FIRMPROF_COUNT_BYTES, &counts[1], instructions);
    else
        at[2] = at[3] = 0;
#ifdef FIRMPROF_SAMPLE_EVENT
    firmprof_put_count(at + 2 * FIRMPROF_COUNT_BYTES, &counts[2], firmprof_sampled_count(core, 2));
#endif
    return at + FIRMPROF_COUNTERS_A_SAMPLE * FIRMPROF_COUNT_BYTES;
}

#endif
