/* Writes what changed since the last sample. */
#ifndef FIRMPROF_CORE_ENCODER_H
#define FIRMPROF_CORE_ENCODER_H

#include "../../common/counters.h"
#include "packet.h"
#include "tasks.h"

#if FIRMPROF_SAMPLE_COUNTERS
#include "sample_counters.h"
#else
#define FIRMPROF_COUNTERS_A_SAMPLE 0
#define firmprof_sample_counters_known() true
#define firmprof_sample_counters_start(core) ((void)0)
#define firmprof_sample_counters_stop() ((void)0)
#define firmprof_sample_counters_skip(core) ((void)0)
#define firmprof_sample_counters_describe(core, at) (at)
#define firmprof_sample_counters_put(core, at) (at)
#endif

/* Writes `core->stack` as one sample, or counts it as lost. */
static void firmprof_encode(struct firmprof_core *core);

#endif
