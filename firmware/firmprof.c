/* The whole device library as one translation unit: a build adds this file and no other, and the
 * ports are inlined into the sampler. The linker's --gc-sections drops what is not used. */

#include "core/control.c"
#include "core/drain.c"
#include "core/encoder.c"
#include "core/packet.c"
#include "core/sampler.c"
#include "core/schedule.c"
#include "core/table.c"

#if FIRMPROF_MEASURE || FIRMPROF_SAMPLE_COUNTERS
#include "core/counter_slots.c"
#include "core/events.c"
#endif

#if FIRMPROF_MEASURE
#include "core/counter.c"
#include "core/measure.c"
#include "core/result_output.c"
#endif

#if FIRMPROF_CALL_SLOTS
#include "core/arcs.c"
#include "core/calls.c"
#include "core/gmon.c"
#include "core/hooks.c"
#include "core/spill.c"
#endif

#ifdef FIRMPROF_OS_SOURCE
#include FIRMPROF_OS_SOURCE
#endif
