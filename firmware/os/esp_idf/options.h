/* The library's options under ESP-IDF. A build without the component's Kconfig, such as Arduino's,
 * gets the same defaults. */
#ifndef FIRMPROF_OS_ESP_IDF_OPTIONS_H
#define FIRMPROF_OS_ESP_IDF_OPTIONS_H

#include "sdkconfig.h"

#define FIRMPROF_TRANSPORT_ESP_CONSOLE "os/esp_idf/console.h"
#define FIRMPROF_TRANSPORT_ESP_APP_TRACE "os/esp_idf/app_trace.h"

#ifndef FIRMPROF_OS
#define FIRMPROF_OS FIRMPROF_OS_ESP_IDF
#endif

#ifdef CONFIG_FREERTOS_UNICORE
#define FIRMPROF_CORES 1
#else
#define FIRMPROF_CORES 2
#endif

#ifndef FIRMPROF_TRANSPORT
#if defined(CONFIG_FIRMPROF_SPROFILER)
#define FIRMPROF_SPROFILER 1
#elif defined(CONFIG_FIRMPROF_SEMIHOSTING)
#define FIRMPROF_TRANSPORT FIRMPROF_TRANSPORT_SEMIHOSTING
#elif defined(CONFIG_FIRMPROF_APP_TRACE)
#define FIRMPROF_TRANSPORT FIRMPROF_TRANSPORT_ESP_APP_TRACE
#elif defined(CONFIG_FIRMPROF_WRITER)
#define FIRMPROF_TRANSPORT FIRMPROF_TRANSPORT_BINARY
#elif !defined(FIRMPROF_SPROFILER)
#define FIRMPROF_TRANSPORT FIRMPROF_TRANSPORT_ESP_CONSOLE
#endif
#endif

#ifdef CONFIG_FIRMPROF_RING_BYTES
#define FIRMPROF_RING_BYTES CONFIG_FIRMPROF_RING_BYTES
#define FIRMPROF_MAX_DEPTH CONFIG_FIRMPROF_MAX_DEPTH
#elif !defined(FIRMPROF_RING_BYTES)
#define FIRMPROF_RING_BYTES 2048 /* the default tick is 10 ms, and no task drains more often */
#endif
#ifdef CONFIG_FIRMPROF_SAMPLE_COUNTERS
#define FIRMPROF_SAMPLE_COUNTERS 1
#endif

/* The SDK's linker scripts put these in internal RAM, which works while the flash cache is off. */
#define FIRMPROF_SAMPLER_SECTION ".iram1.firmprof"
#ifndef CONFIG_FIRMPROF_TABLE_IN_FLASH
#define FIRMPROF_TABLE_SECTION ".dram1.firmprof_table"
#endif

/* Level 5 is above the kernel's critical sections, but the SDK may have taken its vector. */
#ifdef __XTENSA__
#if defined(CONFIG_ESP_SYSTEM_CHECK_INT_LEVEL_5) || defined(CONFIG_FIRMPROF_LEVEL_3)
#define FIRMPROF_TIMER_NUMBER 1
#else
#define FIRMPROF_TIMER_NUMBER 2
#define FIRMPROF_TIMER_HANDLER xt_highint5
#endif
#endif

#endif
