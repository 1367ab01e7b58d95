/* What a sampling timer provides, for the calling core. It also defines FIRMPROF_TIMER_MAX_TICKS,
 * the longest wait that it can be armed for. */
#ifndef FIRMPROF_CONTRACT_TIMER_H
#define FIRMPROF_CONTRACT_TIMER_H

#include "base.h"

/* Starts counting, as if due now, and enables the interrupt at the highest priority. Returns the
 * ticks a second, or 0 on failure. `rate` may guide the choice of a prescaler. Interrupts are
 * masked from here until the first firmprof_timer_arm has returned. */
FIRMPROF_INLINE uint32_t firmprof_timer_start(uint32_t rate);

/* Acknowledges the interrupt and makes the next one due `ticks` after the last was due. If that
 * moment has passed, the interrupt must come at once. */
FIRMPROF_INLINE void firmprof_timer_arm(uint32_t ticks);

/* Ticks since the interrupt was due; negative before then. */
FIRMPROF_INLINE int32_t firmprof_timer_late(void);

/* After this no interrupt comes, not even a pending one. */
FIRMPROF_INLINE void firmprof_timer_stop(void);

#endif
