/* Build options. Set them with -D, or in a firmprof_config.h on the include path. A port's own
 * options are at the top of its file. */
#ifndef FIRMPROF_OPTIONS_H
#define FIRMPROF_OPTIONS_H

#if __has_include("firmprof_config.h")
#include "firmprof_config.h"
#endif
#ifdef ESP_PLATFORM
#include "../os/esp_idf/options.h"
#endif

/* What a program that includes sprofiler.h expects. */
#ifdef FIRMPROF_SPROFILER
#undef FIRMPROF_FILE_NAME
#define FIRMPROF_FILE_NAME "sprof.out"
#ifndef FIRMPROF_SAMPLE_COUNTERS
#define FIRMPROF_SAMPLE_COUNTERS 1
#endif
#endif

/* Each port is one header, so an option may also name a header of your own. */
#define FIRMPROF_TIMER_SYSTICK "timer/systick.h"
#define FIRMPROF_TIMER_CMSDK "timer/cmsdk.h"
#define FIRMPROF_TIMER_STM32 "timer/stm32.h"
#define FIRMPROF_TIMER_RP2 "timer/rp2.h"
#define FIRMPROF_TIMER_NRF "timer/nrf.h"
#define FIRMPROF_TIMER_ARM_GENERIC "timer/arm_generic.h"
#define FIRMPROF_TIMER_RISCV "timer/riscv.h"
#define FIRMPROF_TIMER_CCOMPARE "timer/ccompare.h"

#define FIRMPROF_OS_NONE "os/none.h"
#define FIRMPROF_OS_FREERTOS "os/freertos/port.h"
#define FIRMPROF_OS_NUTTX "os/nuttx/port.h"
#define FIRMPROF_OS_ESP_IDF "os/esp_idf/port.h"

#define FIRMPROF_TRANSPORT_SEMIHOSTING "transport/semihosting.h"
#define FIRMPROF_TRANSPORT_BINARY "transport/binary.h"
#define FIRMPROF_TRANSPORT_TEXT "transport/text.h"
#define FIRMPROF_TRANSPORT_RTT "transport/rtt.h"
#define FIRMPROF_TRANSPORT_FILE "transport/file.h"
#define FIRMPROF_TRANSPORT_RECORDER "transport/recorder.h"

/* The CPU family. */
#ifndef FIRMPROF_ARCH
#if defined(__ARM_ARCH_PROFILE) && __ARM_ARCH_PROFILE == 'M'
#define FIRMPROF_ARCH "arch/cortex_m/arch.h"
#elif defined(__ARM_ARCH_PROFILE) && defined(__arm__)
#define FIRMPROF_ARCH "arch/armv7a/arch.h"
#elif defined(__riscv) && __riscv_xlen == 32
#define FIRMPROF_ARCH "arch/riscv/arch.h"
#elif defined(__XTENSA__)
#define FIRMPROF_ARCH "arch/xtensa/arch.h"
#else
#define FIRMPROF_ARCH "arch/other/arch.h"
#endif
#endif

/* The sampling timer. The default is the one that every core of the family has. */
#ifndef FIRMPROF_TIMER
#define FIRMPROF_TIMER FIRMPROF_DEFAULT_TIMER
#endif

#ifndef FIRMPROF_OS
#if defined(__NuttX__)
#define FIRMPROF_OS FIRMPROF_OS_NUTTX
#elif __has_include("FreeRTOSConfig.h")
#define FIRMPROF_OS FIRMPROF_OS_FREERTOS
#else
#define FIRMPROF_OS FIRMPROF_OS_NONE
#endif
#endif

#ifndef FIRMPROF_TRANSPORT
#define FIRMPROF_TRANSPORT FIRMPROF_TRANSPORT_SEMIHOSTING
#endif

/* Cores that share this image. Each has its own sampler and ring. With more than one on Cortex-M,
 * define FIRMPROF_CORE_NUMBER as an expression that gives the calling core. */
#ifndef FIRMPROF_CORES
#define FIRMPROF_CORES 1
#endif

/* Flash kept for the unwind table: about 5% of the code. `firmprof prepare` names the exact need.
 * A build that links through `firmprof link` defines FIRMPROF_SIZED_BY_LINK and needs no figure. */
#if !defined(FIRMPROF_TABLE_BYTES) && !defined(FIRMPROF_SIZED_BY_LINK)
#define FIRMPROF_TABLE_BYTES 16384
#endif

/* RAM a core for packets that wait for the link; at least 512. A sample takes about 11 bytes. */
#ifndef FIRMPROF_RING_BYTES
#define FIRMPROF_RING_BYTES 768
#endif

/* Frames kept a sample, at 8 bytes of RAM each. A deeper stack keeps its inner end and is marked.
 */
#ifndef FIRMPROF_MAX_DEPTH
#define FIRMPROF_MAX_DEPTH 90
#endif

/* With an OS: the tasks whose last stack is remembered, and how many outer frames of each, at
 * 8 bytes a frame. Tasks beyond these are sampled all the same, at a higher cost. */
#ifndef FIRMPROF_TASK_SLOTS
#define FIRMPROF_TASK_SLOTS 12
#endif
#ifndef FIRMPROF_TASK_FRAMES
#define FIRMPROF_TASK_FRAMES 20
#endif

/* Pairs of call site and callee that a core counts at once, at 13 bytes of RAM each, or 17 with
 * -finstrument-functions. Only an image with instrumented code has them. 0 leaves out the hooks. */
#ifndef FIRMPROF_CALL_SLOTS
#define FIRMPROF_CALL_SLOTS 1024
#endif

/* How long a counting hook waits for a link that does not move, before it gives up on counts. */
#ifndef FIRMPROF_CALL_WAIT_MS
#define FIRMPROF_CALL_WAIT_MS 500
#endif

/* 1: each sample carries the cycles and instructions since the last. */
#ifndef FIRMPROF_SAMPLE_COUNTERS
#define FIRMPROF_SAMPLE_COUNTERS 0
#endif

/* 0 leaves out the calls of firmprof_counters.h, for a link without --gc-sections. */
#ifndef FIRMPROF_MEASURE
#define FIRMPROF_MEASURE 1
#endif

/* Changes the moments sampled, for repeated runs of a deterministic system such as an emulator. */
#ifndef FIRMPROF_SEED
#define FIRMPROF_SEED 0
#endif

/* Where the sampler's code and the table go. Name sections in RAM to sample while flash is busy. */
#ifndef FIRMPROF_SAMPLER_SECTION
#define FIRMPROF_SAMPLER_SECTION ".text.firmprof_sampler"
#endif
#ifndef FIRMPROF_TABLE_SECTION
#define FIRMPROF_TABLE_SECTION ".rodata.firmprof_table"
#endif

#if FIRMPROF_RING_BYTES < 512
#error "FIRMPROF_RING_BYTES must be at least 512"
#endif
#if FIRMPROF_MAX_DEPTH < 2 || FIRMPROF_MAX_DEPTH > 4096
#error "FIRMPROF_MAX_DEPTH must be from 2 to 4096"
#endif
#if FIRMPROF_CALL_SLOTS & (FIRMPROF_CALL_SLOTS - 1) || FIRMPROF_CALL_SLOTS & 15
#error "FIRMPROF_CALL_SLOTS must be 0, or a power of two from 16"
#endif
#if FIRMPROF_CALL_WAIT_MS < 0 || FIRMPROF_CALL_WAIT_MS > 10000
#error "FIRMPROF_CALL_WAIT_MS must be from 0 to 10000"
#endif
#if FIRMPROF_CORES < 1 || FIRMPROF_CORES > 8
#error "FIRMPROF_CORES must be from 1 to 8"
#endif
#if FIRMPROF_TASK_SLOTS < 1 || FIRMPROF_TASK_SLOTS > 64
#error "FIRMPROF_TASK_SLOTS must be from 1 to 64"
#endif

#endif
