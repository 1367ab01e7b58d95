/* Starting and stopping every core of an SMP kernel, by moving the calling task to each in turn. */
#ifndef FIRMPROF_OS_CORES_H
#define FIRMPROF_OS_CORES_H

#include "../core/state.h"

/* The port's: the cores that the calling task may run on, a bit each. */
FIRMPROF_INLINE uint32_t firmprof_get_affinity(void);
FIRMPROF_INLINE void firmprof_set_affinity(uint32_t cores);

/* Starts each core at `rate`, or stops it if that is 0. A core that is in that state already is an
 * error only if all are. */
FIRMPROF_FUNCTION static int firmprof_visit_cores(uint32_t rate)
{
    const int unchanged = rate ? FIRMPROF_ERROR_RUNNING : FIRMPROF_ERROR_NOT_RUNNING;
    int result = unchanged;
    uint32_t affinity = firmprof_get_affinity();
    for (unsigned core = 0; core < FIRMPROF_CORES; core++) {
        firmprof_set_affinity(1u << core);
        int outcome = firmprof_core_number() != core ? FIRMPROF_ERROR_TIMER
                      : rate                         ? firmprof_start_core(rate)
                                                     : firmprof_stop_core();
        if (outcome != unchanged && (result == unchanged || result == FIRMPROF_OK))
            result = outcome;
    }
    firmprof_set_affinity(affinity);
    return result;
}

/* All or none. */
FIRMPROF_INLINE int firmprof_start_every_core(uint32_t rate)
{
    int result = firmprof_visit_cores(rate);
    if (result != FIRMPROF_OK && result != FIRMPROF_ERROR_RUNNING)
        firmprof_visit_cores(0);
    return result;
}

#endif
