/* The stretches of a capture that lie between two marks of one run. */
#pragma once

#include "profile/profile.h"

/* Iterations are grouped into this many batches, in order, to see how much they differ. */
#define ITERATION_BATCHES 10

typedef struct {
    GArray *spans;
    uint64_t count, time;
    uint64_t batch_counts[ITERATION_BATCHES];
} Iterations;

/* From the profile's timeline. */
Iterations iterations_find(const Profile *profile);
void iterations_clear(Iterations *iterations);

/* The batch of the iteration that holds `time`, or -1. */
int iterations_batch_at(const Iterations *iterations, uint64_t time);
