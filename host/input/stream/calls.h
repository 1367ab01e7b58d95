/* Call counts from the stream: their arcs, and whether all of them have arrived. */
#pragma once

#include "base/cursor.h"
#include "input/stream/frames.h"

/* One run's. */
typedef struct {
    uint64_t total; /* calls received or given up on */
    bool joined;    /* the capture began in the middle of the run */
    bool seen, complete;
} CallCounts;

void calls_decode(Frames *frames, CallCounts *counts, Cursor note);

/* Says in the profile what is missing at the end of a run. */
void calls_end_run(Frames *frames, const CallCounts *counts, bool stopped);
