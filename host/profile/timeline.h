/* Samples, marks and losses in the order they came, packed into a few bytes each. */
#pragma once

#include <glib.h>

#include "base/cursor.h"
#include "profile/cost.h"

typedef enum {
    MOMENT_SAMPLE,
    MOMENT_MARK, /* `count` iterations in the `weight` before `time`; 0 for a run's first mark */
    MOMENT_LOSS, /* `count` samples lost in the `weight` nanoseconds before `time` */
} MomentKind;

typedef struct {
    MomentKind kind;
    uint32_t context; /* of a sample */
    uint64_t time;    /* nanoseconds since the capture began, at the end of what `weight` covers */
    uint64_t count;   /* of equal samples that this stands for; the other numbers are their sums */
    uint64_t weight, cycles, instructions, event;
} Moment;

static inline Cost moment_cost(const Moment *sample)
{
    Cost cost = {MAX(sample->count, 1), sample->weight,
                 sample->cycles,        sample->instructions,
                 sample->event,         (double)sample->weight * (double)sample->weight};
    if (cost.count > 1)
        cost.weight_squares /= (double)cost.count;
    return cost;
}

typedef struct {
    GString *bytes;
    uint64_t time; /* of the last moment */
} Timeline;

void timeline_append(Timeline *timeline, const Moment *moment);
void timeline_empty(Timeline *timeline);

typedef struct {
    Cursor cursor;
    uint64_t time;
} TimelineReader;

TimelineReader timeline_read(const Timeline *timeline);

/* False at the end, or at damage, which sets cursor.overrun. */
bool timeline_next(TimelineReader *reader, Moment *moment);
