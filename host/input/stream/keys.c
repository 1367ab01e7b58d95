/* Key records: which build is speaking, where its runs begin and end, and what was lost. */
#include "input/stream/state.h"

#include <inttypes.h>

static uint64_t join_words(const uint32_t words[2])
{
    return (uint64_t)words[1] << 32 | words[0];
}

uint64_t decoder_identity(const Image *image, const TableBlock *block, bool prepared)
{
    if (prepared)
        return join_words(block->identity);
    const Symbol *start = image_symbol(image, "firmprof_start");
    return join_words((uint32_t[]){(uint32_t)block->address,
                                   start ? (uint32_t)start->address | start->thumb : 0});
}

static bool check_image(const Image *image, const struct firmprof_key *key, GError **error)
{
    TableBlock block;
    if (!image_require_debug_info(image, error) || !table_block_read(image, &block, error))
        return false;

    bool prepared = key->flags & FIRMPROF_KEY_PREPARED;
    uint64_t sent = join_words(key->identity), expected = decoder_identity(image, &block, prepared);
    if (prepared && !block.prepared) {
        return fail(error,
                    "the device runs the prepared build %016" PRIx64 ", but %s is not prepared; "
                    "give the ELF that was flashed, or run 'firmprof prepare' on this one",
                    sent, image->path);
    }
    if (sent != expected)
        return fail(error,
                    "%s is from another build: its identity is %016" PRIx64 " and the device's is "
                    "%016" PRIx64
                    "; give the ELF that was flashed, or flash this one and record again",
                    image->path, expected, sent);
    return true;
}

static bool check_build(Decoder *decoder, const struct firmprof_key *key, GError **error)
{
    Facts *facts = &decoder->profile->facts;
    uint64_t identity = join_words(key->identity);
    if (facts->identity && facts->identity != identity)
        return fail(error,
                    "the firmware changed from build %016" PRIx64 " to %016" PRIx64 "; "
                    "record each build into a file of its own",
                    facts->identity, identity);
    if (decoder->image && !check_image(decoder->image, key, error))
        return false;
    facts->identity = identity;
    facts->unprepared = !(key->flags & FIRMPROF_KEY_PREPARED);
    facts->timed = true;
    if (key->rate) /* a run without one only brings results */
        facts->rate = key->rate;
    decoder->frames.cpu = (enum firmprof_cpu)key->cpu;
    return true;
}

static bool continues(const Run *run, const struct firmprof_key *key)
{
    return run->seen && !(key->flags & FIRMPROF_KEY_STARTED) &&
           !(run->key.flags & FIRMPROF_KEY_STOPPED) && key->seed == run->key.seed &&
           key->rate == run->key.rate && key->ticks_per_second == run->key.ticks_per_second &&
           join_words(key->identity) == join_words(run->key.identity) &&
           join_words(key->cell_start) >= run->cell_start &&
           (int32_t)(key->taken - run->accounted) >= 0;
}

/* The run is placed where the capture has got to: the cores share no clock, and time between runs
 * is not known. */
static void begin_run(Decoder *decoder, Core *core, const struct firmprof_key *key)
{
    Facts *facts = &decoder->profile->facts;
    Run *run = &core->run;
    key_end_run(decoder, core);
    facts->resets += run->seen && !(run->key.flags & FIRMPROF_KEY_STOPPED);

    *run = (Run){.seen = true, .tick = 1e9 / key->ticks_per_second};
    /* What came before a late start is not lost: it is not part of this capture. */
    if (key->taken > FIRMPROF_KEY_INTERVAL && !(key->flags & FIRMPROF_KEY_STARTED)) {
        run->cell_start = join_words(key->cell_start);
        run->accounted = key->taken;
        run->key.busy_ticks = key->busy_ticks;
        run->calls.joined = facts->unfinished = true;
    }
    run->origin = (double)facts->duration - (double)run->cell_start * run->tick;
}

/* A flight recorder is meant to overwrite what lies between two windows. */
static void begin_window(Decoder *decoder, Core *core, const struct firmprof_key *key)
{
    Run *run = &core->run;
    decoder->profile->facts.damaged_packets -= core->missed;
    run->origin -= (double)(join_words(key->cell_start) - run->cell_start) * run->tick;
    run->cell_start = join_words(key->cell_start);
    run->accounted = key->taken;
    run->key.busy_ticks = key->busy_ticks;
}

void key_end_run(Decoder *decoder, Core *core)
{
    const Run *run = &core->run;
    if (!run->seen)
        return;
    decoder->profile->facts.unfinished |= !(run->key.flags & FIRMPROF_KEY_STOPPED) ||
                                          decoder->profile->total.count >= decoder->sample_limit;
    key_count_lost(decoder, core, core->undecoded, run->cell_start);
    calls_end_run(&decoder->frames, &run->calls, run->key.flags & FIRMPROF_KEY_STOPPED);
}

void key_count_lost(Decoder *decoder, Core *core, uint64_t count, uint64_t until_ticks)
{
    Run *run = &core->run;
    uint64_t from = run_time(run, run->cell_start), until = run_time(run, until_ticks);
    if (count)
        profile_add_moment(
            decoder->profile,
            &(Moment){.kind = MOMENT_LOSS, .time = until, .count = count, .weight = until - from});
    decoder->profile->facts.taken += count;
    core->undecoded = 0;
}

/* Later versions may add words at the end. */
static struct firmprof_key read_key(Cursor *payload)
{
    union {
        struct firmprof_key key;
        uint32_t words[FIRMPROF_KEY_WORDS];
    } read = {0};
    unsigned count = cursor_byte(payload);
    for (unsigned i = 0; i < count; i++) {
        uint32_t word = (uint32_t)cursor_varint(payload);
        if (i < FIRMPROF_KEY_WORDS)
            read.words[i] = word;
    }
    if (!read.key.ticks_per_second || !read.key.cell_ticks ||
        read.key.cpu > FIRMPROF_CPU_XTENSA_WINDOWED ||
        read.key.flags >> FIRMPROF_KEY_COUNTERS_SHIFT > FIRMPROF_MAX_SAMPLE_COUNTERS)
        payload->overrun = true;
    return read.key;
}

bool key_decode(Decoder *decoder, Core *core, Cursor *payload, GError **error)
{
    struct firmprof_key key = read_key(payload);
    Run *run = &core->run;
    if (payload->overrun)
        return true;
    if (!continues(run, &key)) {
        if (!check_build(decoder, &key, error))
            return false;
        begin_run(decoder, core, &key);
    } else if (key.window != run->key.window) {
        begin_window(decoder, core, &key);
    }
    core->missed = 0;

    key_count_lost(decoder, core, key.taken - run->accounted, join_words(key.cell_start));
    decoder->profile->facts.own_time +=
        (uint64_t)((key.busy_ticks - run->key.busy_ticks) * run->tick);
    run->key = key;
    run->accounted = key.taken;
    run->cell_start = join_words(key.cell_start);
    run->cell_ticks = key.cell_ticks;
    return true;
}
