/* When to sample. Time is cut into cells whose length is fixed beforehand, and each is sampled at a
 * uniformly random moment and weighs its length. That is unbiased whatever the application does,
 * and however the length follows the link. */
#ifndef FIRMPROF_CORE_SCHEDULE_H
#define FIRMPROF_CORE_SCHEDULE_H

#include "state.h"

/* Differences of times are taken in 32 bits, and an interval can span two cells. */
#define FIRMPROF_MAX_CELL_TICKS (1u << 29)
#define FIRMPROF_MIN_CELL_TICKS 8u

/* The low word of the ticks since the run began. */
FIRMPROF_INLINE uint32_t firmprof_schedule_now(const struct firmprof_core *core)
{
    return core->schedule.due + (uint32_t)firmprof_timer_late();
}

/* On an interrupt: weighs the sample. Returns false, with the timer armed, if none is due yet. */
FIRMPROF_INLINE bool firmprof_schedule_begin(struct firmprof_core *core);

/* After a sample: moves on by its weight, and arms the timer for a moment in the next cell. */
static void firmprof_schedule_next(struct firmprof_core *core);

#endif
