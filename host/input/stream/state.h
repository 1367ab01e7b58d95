/* The decoder's state, shared by the files of this folder. */
#pragma once

#include "common/stream.h"
#include "input/stream/calls.h"
#include "input/stream/counters.h"
#include "input/stream/decoder.h"
#include "input/stream/frames.h"

/* One core's samples, from one firmprof_start on. */
typedef struct {
    bool seen;
    struct firmprof_key key; /* the latest */
    double origin;           /* the capture's time at tick 0, in nanoseconds */
    double tick;             /* in nanoseconds */
    uint64_t cell_start;     /* of the next sample */
    uint32_t cell_ticks;
    uint32_t accounted; /* the device's count of samples, as far as received or given up on */
    uint32_t next_mark;
    uint64_t last_mark; /* its time */
    bool marked;
    CallCounts calls;
    SampleCounters counters;
} Run;

/* A mirror of one core's encoder. */
typedef struct {
    unsigned number;
    Run run;
    bool in_step; /* no packet has been missed since the last key */
    uint16_t next_sequence;
    uint64_t undecoded; /* samples passed over since then */
    uint64_t missed;    /* packets, since the last key */
    uint32_t state, late, cells;
    uint32_t last_unit;
    Frame dictionary[FIRMPROF_ADDRESS_NEAR];
    Callers *callers; /* one of `slots` */
    Callers slots[FIRMPROF_MAX_TASK_SLOTS];
} Core;

struct Decoder {
    Profile *profile;
    Resolver *resolver;
    const Image *image; /* or NULL */
    uint64_t sample_limit;
    Frames frames;
    Rows tasks; /* the latest task under each of the device's ids */
    Core cores[FIRMPROF_MAX_CORES];
};

static inline uint64_t run_time(const Run *run, uint64_t ticks)
{
    return (uint64_t)CLAMP(run->origin + (double)ticks * run->tick, 0, 0x1p62);
}

/* keys.c. A malformed key sets payload->overrun. */
bool key_decode(Decoder *decoder, Core *core, Cursor *payload, GError **error);
void key_end_run(Decoder *decoder, Core *core);
void key_count_lost(Decoder *decoder, Core *core, uint64_t count, uint64_t until_ticks);

/* notes.c */
Rows notes_new_tasks(void);
TaskId notes_task(Decoder *decoder, uint32_t id);
void note_decode(Decoder *decoder, Core *core, unsigned kind, Cursor note);
