/* Hardware counters: those of each sample, and measured results. */
#pragma once

#include "base/cursor.h"
#include "common/stream.h"
#include "input/stream/frames.h"

/* What a run's samples carry. */
typedef struct {
    unsigned working;       /* FIRMPROF_SAMPLED_* */
    double cycles_per_tick; /* if cycles come from the timer, else 0 */
    double owed;            /* the part of a cycle that no sample has been given yet */
} SampleCounters;

/* Reads the counts that end a sample. */
void counters_read(SampleCounters *counters, const struct firmprof_key *key, Cursor *payload,
                   Moment *sample);

/* A FIRMPROF_NOTE_COUNTERS. */
void counters_decode(Frames *frames, SampleCounters *counters, const struct firmprof_key *key,
                     unsigned core, Cursor note);
