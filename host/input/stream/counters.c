#include "input/stream/counters.h"

#include "common/counters.h"

static uint64_t read_count(Cursor *payload)
{
    uint64_t count = cursor_integer(payload, FIRMPROF_COUNT_BYTES, false);
    return (count & ((1 << FIRMPROF_COUNT_MANTISSA_BITS) - 1))
           << (count >> FIRMPROF_COUNT_MANTISSA_BITS) * FIRMPROF_COUNT_STEP_BITS;
}

void counters_read(SampleCounters *counters, const struct firmprof_key *key, Cursor *payload,
                   Moment *sample)
{
    uint64_t counts[FIRMPROF_MAX_SAMPLE_COUNTERS] = {0};
    for (unsigned i = 0; i < key->flags >> FIRMPROF_KEY_COUNTERS_SHIFT; i++)
        counts[i] = read_count(payload);
    if (counters->cycles_per_tick > 0) {
        counters->owed =
            MIN(counters->owed + (double)counts[0] * counters->cycles_per_tick, 0x1p48);
        counts[0] = (uint64_t)counters->owed;
        counters->owed -= (double)counts[0];
    }
    sample->cycles = counts[0];
    sample->instructions = counters->working & FIRMPROF_SAMPLED_INSTRUCTIONS ? counts[1] : 0;
    sample->event = counters->working & FIRMPROF_SAMPLED_EVENT ? counts[2] : 0;
}

static char *read_text(Cursor *note)
{
    char *text = g_strndup((const char *)note->at, cursor_left(note));
    cursor_take(note, MIN(strlen(text) + 1, cursor_left(note)));
    return text;
}

static void note_unavailable(Profile *profile, const char *event, unsigned core)
{
    g_autofree char *note =
        g_strdup_printf("The count of %s is unavailable on core %u: its counter is absent, stuck, "
                        "taken or too small for samples.",
                        event, core);
    profile_add_note(profile, note);
}

static void decode_sampled(Profile *profile, SampleCounters *counters,
                           const struct firmprof_key *key, unsigned core, Cursor note)
{
    unsigned working = cursor_byte(&note);
    uint32_t cpu_hz = (uint32_t)cursor_varint(&note);
    if (note.overrun)
        return;
    g_autofree char *event = read_text(&note);

    counters->working = working;
    if (!(working & FIRMPROF_SAMPLED_CYCLES)) {
        counters->cycles_per_tick = cpu_hz ? (double)cpu_hz / key->ticks_per_second : 1;
        profile->facts.cycles_from_timer = true;
    }
    if (!(working & FIRMPROF_SAMPLED_INSTRUCTIONS))
        note_unavailable(profile, "instructions", core);
    if (working & FIRMPROF_SAMPLED_EVENT)
        profile->facts.event_name = profile_string(profile, event);
    else if (*event)
        note_unavailable(profile, event, core);
}

static const char *function_name(Frames *frames, uint32_t unit)
{
    SiteId site = frames_find(frames, unit, ADDRESS_EXACT).site;
    return profile_function(frames->profile, profile_site_function(frames->profile, site))->name;
}

static void decode_result(Frames *frames, unsigned core, Cursor note)
{
    unsigned flags = cursor_byte(&note);
    uint32_t function = (uint32_t)cursor_varint(&note);
    CounterRun run = {
        .core = core,
        .region = flags & FIRMPROF_RESULT_REGION,
        .unstable = flags & FIRMPROF_RESULT_UNSTABLE,
        .unavailable = flags & FIRMPROF_RESULT_UNAVAILABLE,
        .from_timer = flags & FIRMPROF_RESULT_FROM_TIMER,
    };
    run.count = cursor_varint(&note);
    run.minimum = cursor_varint(&note);
    run.median = cursor_varint(&note);
    run.maximum = cursor_varint(&note);
    run.mean = (double)cursor_varint(&note) / (double)MAX(run.count, 1);
    if (note.overrun)
        return;
    g_autofree char *event = read_text(&note);
    g_autofree char *name = read_text(&note);
    run.event = event;
    run.name = *name || run.region ? name : function_name(frames, function);
    profile_add_counter_run(frames->profile, run);
}

void counters_decode(Frames *frames, SampleCounters *counters, const struct firmprof_key *key,
                     unsigned core, Cursor note)
{
    unsigned kind = cursor_byte(&note);
    if (kind == FIRMPROF_COUNTERS_SAMPLED)
        decode_sampled(frames->profile, counters, key, core, note);
    else if (kind == FIRMPROF_COUNTERS_RESULT)
        decode_result(frames, core, note);
}
