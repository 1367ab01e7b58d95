/* The interface of the ESP32 semihosting profiler. docs/from-sprofiler.md is the guide. */
#ifndef FIRMPROF_COMPAT_SPROFILER_H
#define FIRMPROF_COMPAT_SPROFILER_H

#include <stdint.h>

#include "../../include/firmprof_options.h"

#if defined(CONFIG_FIRMPROF_RING_BYTES) && !defined(FIRMPROF_SPROFILER)
#error "sprofiler.h needs CONFIG_FIRMPROF_SPROFILER: choose it in menuconfig, as firmprof's output"
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* Samples every core into sprof.out on the debugger's machine. With no debugger it does nothing.
 * PlatformIO's script sets the option, but only for the library. */
#if !defined(FIRMPROF_SPROFILER) && !defined(PLATFORMIO)
__attribute__((error("build everything with -DFIRMPROF_SPROFILER")))
#endif
void sprofiler_initialize(uint32_t samples_per_second);

#ifdef __cplusplus
}
#endif

#endif
