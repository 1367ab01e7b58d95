/* Carries call counts from the table into the stream. */
#ifndef FIRMPROF_CORE_SPILL_H
#define FIRMPROF_CORE_SPILL_H

#include "calls.h"

/* Makes the counter part of the core's run. Interrupts are masked. */
static void firmprof_spill_attach(struct firmprof_core *core, struct firmprof_calls *calls);

/* One turn of waiting for room in the ring, with interrupts as the application had them. */
static void firmprof_spill_wait(void);

#endif
