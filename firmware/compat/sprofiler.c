/* The ESP32 semihosting profiler's one function. FIRMPROF_SPROFILER has chosen its file and counts.
 */

#include "../contract/base.h"

#ifdef FIRMPROF_SPROFILER
#include "include/sprofiler.h"

FIRMPROF_FUNCTION void sprofiler_initialize(uint32_t samples_per_second)
{
    firmprof_start(samples_per_second);
}
#endif
