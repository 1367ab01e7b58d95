/* Starting and stopping every core of an SMP kernel, by moving the calling task to each in turn. */
#ifndef FIRMPROF_OS_CORES_H
#define FIRMPROF_OS_CORES_H

#include "../core/state.h"

/* Starts `core`, which must be the calling one, at `rate`, or stops it if that is 0. */
FIRMPROF_INLINE int firmprof_switch_here(unsigned core, uint32_t rate)
{
    if (firmprof_core_number() != core)
        return FIRMPROF_ERROR_TIMER;
    return rate ? firmprof_start_core(rate) : firmprof_stop_core();
}

/* Does that from any core. A port whose tasks cannot move has its own way. */
#ifndef FIRMPROF_SWITCH_CORE
#define FIRMPROF_SWITCH_CORE firmprof_move_and_switch

/* The port's: the cores that the calling task may run on, a bit each. */
FIRMPROF_INLINE uint32_t firmprof_get_affinity(void);
FIRMPROF_INLINE void firmprof_set_affinity(uint32_t cores);

FIRMPROF_INLINE int firmprof_move_and_switch(unsigned core, uint32_t rate)
{
    uint32_t affinity = firmprof_get_affinity();
    firmprof_set_affinity(1u << core);
    int result = firmprof_switch_here(core, rate);
    firmprof_set_affinity(affinity);
    return result;
}
#endif

/* A core that is in the state asked for already is an error only if all are. */
FIRMPROF_FUNCTION static int firmprof_visit_cores(uint32_t rate)
{
    const int unchanged = rate ? FIRMPROF_ERROR_RUNNING : FIRMPROF_ERROR_NOT_RUNNING;
    int result = unchanged;
    for (unsigned core = 0; core < FIRMPROF_CORES; core++) {
        int outcome = FIRMPROF_SWITCH_CORE(core, rate);
        if (outcome != unchanged && (result == unchanged || result == FIRMPROF_OK))
            result = outcome;
    }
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
