#include "input/stream/state.h"

#include "input/importer.h"

Decoder *decoder_new(Profile *profile, Resolver *resolver, Modules *modules)
{
    Decoder *decoder = g_new0(Decoder, 1);
    decoder->profile = profile;
    decoder->resolver = resolver;
    decoder->sample_limit = UINT64_MAX;
    decoder->image = modules_image(modules);
    decoder->frames = frames_new(profile, resolver, decoder->image);
    decoder->tasks = notes_new_tasks();
    for (unsigned number = 0; number < FIRMPROF_MAX_CORES; number++) {
        decoder->cores[number].number = number;
        decoder->cores[number].callers = decoder->cores[number].slots;
    }
    return decoder;
}

void decoder_free(Decoder *decoder)
{
    for (Core *core = decoder->cores; core != decoder->cores + FIRMPROF_MAX_CORES; core++)
        for (unsigned slot = 0; slot < FIRMPROF_MAX_TASK_SLOTS; slot++)
            g_free(core->slots[slot].levels);
    frames_clear(&decoder->frames);
    rows_clear(&decoder->tasks);
    g_free(decoder);
}

void decoder_limit(Decoder *decoder, uint64_t samples)
{
    decoder->sample_limit = samples;
}

static void forget(Core *core)
{
    core->state = core->late = core->cells = core->last_unit = 0;
    memset(core->dictionary, 0, sizeof core->dictionary);
    for (unsigned slot = 0; slot < FIRMPROF_MAX_TASK_SLOTS; slot++)
        core->slots[slot].depth = core->slots[slot].task = 0;
    core->callers = core->slots;
}

/* Reads an address that is not in the dictionary, and whose first byte was `first`. */
static uint32_t read_unit(Core *core, Cursor *payload, uint32_t first)
{
    if (first < FIRMPROF_ADDRESS_NEAR)
        payload->overrun = true;
    else if (first < FIRMPROF_ADDRESS_FAR)
        core->last_unit +=
            ((first - FIRMPROF_ADDRESS_NEAR) << 8 | cursor_byte(payload)) - FIRMPROF_NEAR_SPAN / 2;
    else if (first < FIRMPROF_ADDRESS_WHOLE)
        core->last_unit +=
            ((first - FIRMPROF_ADDRESS_FAR) << 16 | (uint32_t)cursor_integer(payload, 2, false)) -
            FIRMPROF_FAR_SPAN / 2;
    else
        core->last_unit = (uint32_t)cursor_integer(payload, 4, false);
    return core->last_unit;
}

static void read_callers(Decoder *decoder, Core *core, Cursor *payload, uint64_t kept,
                         uint64_t pushed)
{
    if (core->in_step && (kept > core->callers->depth || pushed > INPUT_MAX_DEPTH - kept))
        payload->overrun = true;
    else if (core->in_step)
        core->callers->depth = (uint32_t)kept;

    unsigned bits = core->run.key.flags & FIRMPROF_KEY_LARGE_DICTIONARY ? 7 : 6;
    for (; pushed && !payload->overrun; pushed--) {
        uint32_t first = cursor_byte(payload);
        uint32_t unit = first < FIRMPROF_ADDRESS_NEAR ? core->dictionary[first].unit
                                                      : read_unit(core, payload, first);
        if (!core->in_step)
            continue;
        Frame *entry = &core->dictionary[firmprof_dictionary_slot(unit, bits)];
        if (entry->unit != unit || !entry->site)
            *entry = frames_find(&decoder->frames, unit, ADDRESS_RETURN);
        core->last_unit = unit;
        callers_push(core->callers, *entry);
    }
}

static ContextId context_of(Decoder *decoder, const Core *core, uint32_t pc_unit)
{
    Frame pc = frames_find(&decoder->frames, pc_unit, ADDRESS_EXACT);
    Context context = {
        .interrupt = core->state >> 4,
        .core = (uint8_t)core->number,
        .end = core->state & 15,
        .state = pc.asleep ? STATE_SLEEPING : STATE_RUNNING,
    };
    if (G_UNLIKELY(core->cells)) {
        uint32_t microseconds = (uint32_t)MIN(core->late * core->run.tick / 1e3, UINT32_MAX);
        context.state =
            (uint8_t)callers_held_off(&decoder->frames, core->callers, pc, microseconds);
    }
    if (!context.interrupt && context.end == FIRMPROF_END_INTERRUPT)
        context.interrupt = INTERRUPT_UNNUMBERED;
    context.in_interrupt = context.interrupt != 0;
    return callers_finish(&decoder->frames, core->callers, pc, context);
}

static void read_sample(Decoder *decoder, Core *core, Cursor *payload, unsigned first)
{
    Run *run = &core->run;
    read_callers(decoder, core, payload, (uint64_t)core->callers->depth - (first >> 4), first & 15);
    uint32_t pc = read_unit(core, payload, cursor_byte(payload));
    Moment sample = {0};
    if (run->key.flags >> FIRMPROF_KEY_COUNTERS_SHIFT)
        counters_read(&run->counters, &run->key, payload, &sample);
    if (payload->overrun || !core->in_step) {
        core->undecoded++;
        return;
    }

    uint64_t start = run->cell_start;
    uint32_t offset = firmprof_cell_offset((uint32_t)start, run->cell_ticks, run->key.seed);
    run->cell_start += (uint64_t)run->cell_ticks * MAX(core->cells, 1);
    uint64_t end = run_time(run, run->cell_start);
    sample.context = context_of(decoder, core, pc);
    sample.time = run_time(run, start + offset + core->late);
    sample.weight = end - run_time(run, start);
    profile_add_moment(decoder->profile, &sample);
    Facts *facts = &decoder->profile->facts;
    facts->duration = MAX(facts->duration, end);
    facts->taken++;
    run->accounted++;
    core->late = core->cells = 0;
}

/* A timer cannot count its own turns, so a delay that comes anywhere near one may have had more. */
static void check_timer_reach(Decoder *decoder, const Core *core)
{
    uint32_t turn = core->run.key.turn_ticks;
    if (!turn || core->late < turn / 16)
        return;
    double milliseconds = turn * core->run.tick / 1e6;
    g_autofree char *note = g_strdup_printf(
        "Interrupts were held off for over %.0f ms at a time, and the sampling timer wraps every "
        "%.0f ms. A span longer than that is measured too short, and so is its share. Use a 32-bit "
        "timer, or count slower.",
        milliseconds / 16, milliseconds);
    profile_add_note(decoder->profile, note);
}

static void read_slot(Core *core, Cursor *payload)
{
    unsigned slot = cursor_byte(payload);
    if (slot < FIRMPROF_MAX_TASK_SLOTS)
        core->callers = &core->slots[slot];
    else
        payload->overrun = true;
}

/* Out of step, records are still parsed, for the notes among them. Sets overrun if malformed. */
static void read_record(Decoder *decoder, Core *core, Cursor *payload)
{
    unsigned first = cursor_byte(payload);
    if (first < FIRMPROF_RECORD_KEY) {
        read_sample(decoder, core, payload, first);
    } else if (first == FIRMPROF_RECORD_SWITCH) {
        read_slot(core, payload);
    } else if (first == FIRMPROF_RECORD_FRAMES) {
        uint64_t kept = cursor_varint(payload);
        read_callers(decoder, core, payload, kept, cursor_varint(payload));
    } else if (first == FIRMPROF_RECORD_STATE) {
        core->state = (uint32_t)cursor_varint(payload);
        payload->overrun |= (core->state & 15) >= FIRMPROF_END_COUNT;
    } else if (first == FIRMPROF_RECORD_LATE) {
        core->late = (uint32_t)cursor_varint(payload);
        core->cells = (uint32_t)cursor_varint(payload);
        check_timer_reach(decoder, core);
    } else if (first == FIRMPROF_RECORD_CLOCK) {
        uint32_t skipped = (uint32_t)cursor_varint(payload);
        core->run.cell_ticks = (uint32_t)cursor_varint(payload);
        core->run.cell_start += core->in_step ? skipped : 0;
    } else if (first == FIRMPROF_RECORD_BIND) {
        read_slot(core, payload);
        core->callers->depth = 0;
        core->callers->task = notes_task(decoder, (uint32_t)cursor_varint(payload));
    } else if (first == FIRMPROF_RECORD_NOTE) {
        unsigned kind = cursor_byte(payload), size = cursor_byte(payload);
        const uint8_t *note = cursor_take(payload, size);
        if (note)
            note_decode(decoder, core, kind, cursor_over(note, size));
    } else {
        payload->overrun = true;
    }
}

bool decoder_packet(Decoder *decoder, const Packet *packet, GError **error)
{
    if (packet->version != FIRMPROF_STREAM_VERSION)
        return fail(
            error,
            "the stream has format version %u, and this firmprof reads version %d; upgrade it",
            packet->version, FIRMPROF_STREAM_VERSION);

    Facts *facts = &decoder->profile->facts;
    Core *core = &decoder->cores[packet->core];
    Cursor payload = packet->payload;
    uint16_t missed = core->run.seen ? (uint16_t)(packet->sequence - core->next_sequence) : 0;
    core->next_sequence = (uint16_t)(packet->sequence + 1);
    core->in_step &= !missed;

    if (packet->key) {
        uint64_t resets = facts->resets;
        uint32_t window = core->run.key.window;
        payload.overrun = cursor_byte(&payload) != FIRMPROF_RECORD_KEY;
        if (!key_decode(decoder, core, &payload, error))
            return false;
        forget(core);
        core->in_step = true;
        if (facts->resets != resets || core->run.key.window != window ||
            core->run.key.flags & FIRMPROF_KEY_STARTED)
            missed = 0;
    }
    /* A step backwards is a reset whose first key is yet to come. */
    missed = missed <= INT16_MAX ? missed : 1;
    facts->damaged_packets += missed;
    core->missed += packet->key ? 0 : missed;

    /* Before any key, not even the length of a sample is known. */
    while (core->run.seen && cursor_left(&payload) && !payload.overrun &&
           decoder->profile->total.count < decoder->sample_limit)
        read_record(decoder, core, &payload);
    if (payload.overrun) {
        facts->damaged_packets++;
        core->in_step = false;
    }
    return true;
}

bool decoder_stopped(const Decoder *decoder)
{
    bool seen = false;
    for (const Core *core = decoder->cores; core != decoder->cores + FIRMPROF_MAX_CORES; core++) {
        if (core->run.seen && !(core->run.key.flags & FIRMPROF_KEY_STOPPED))
            return false;
        seen |= core->run.key.rate != 0; /* more may follow a run that only brings a result */
    }
    return seen;
}

bool decoder_finish(Decoder *decoder, GError **error)
{
    const Profile *profile = decoder->profile;
    bool seen = false;
    for (Core *core = decoder->cores; core != decoder->cores + FIRMPROF_MAX_CORES; core++) {
        key_end_run(decoder, core);
        seen |= core->run.seen;
    }
    if (profile->total.count || profile->arcs.count > 1 || profile->counter_runs.count > 1)
        return true;
    if (!seen)
        return fail(error,
                    "the stream ends before its first key packet; record at least %d samples",
                    FIRMPROF_KEY_INTERVAL);
    if (profile->lost)
        return fail(error,
                    "all %" G_GUINT64_FORMAT
                    " samples were lost; check the link, and that the firmware drains the ring",
                    profile->lost);
    return fail(error,
                "profiling started, but the timer never fired%s; check that its interrupt is "
                "enabled and not masked, that its vector is firmprof_timer_interrupt, and that the "
                "run lasts longer than one sampling period",
                decoder_stopped(decoder) ? "" : " before the stream ends");
}
