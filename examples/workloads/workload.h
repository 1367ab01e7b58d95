/* What the workloads share: each repeats a round of work that checks its own result. */
#pragma once

#include <firmprof.h>
#include <stdbool.h>

/* Samples a second; 0 leaves the sampler off. */
#ifndef WORKLOAD_RATE
#define WORKLOAD_RATE 1000
#endif

/* Gives the program's exit status. */
static inline int workload_profile(bool (*round)(unsigned number), unsigned rounds)
{
    bool right = true;
#if WORKLOAD_RATE
    if (firmprof_start(WORKLOAD_RATE) != 0)
        return 2;
#endif
    for (unsigned number = 0; number < rounds; number++)
        right &= round(number);
#if WORKLOAD_RATE
    firmprof_stop();
#endif
    return right ? 0 : 1;
}
