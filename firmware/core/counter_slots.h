/* Binds the counters' contract to a back end, and shares its slots out. */
#ifndef FIRMPROF_CORE_COUNTER_SLOTS_H
#define FIRMPROF_CORE_COUNTER_SLOTS_H

#include "../../common/counters.h"
#include "../contract/counters.h"
#include "state.h"

#if __has_include("sdkconfig.h")
#include "sdkconfig.h"
#endif

#define FIRMPROF_COUNTERS_NONE "../arch/other/counters.h"
#define FIRMPROF_COUNTERS_DWT "../arch/cortex_m/counters.h"
#define FIRMPROF_COUNTERS_PMU "../arch/armv7a/counters.h"
#define FIRMPROF_COUNTERS_RISCV "../arch/riscv/counters.h"
#define FIRMPROF_COUNTERS_ESP32C3 "../arch/riscv/counters_esp32c3.h"
#define FIRMPROF_COUNTERS_XTENSA "../arch/xtensa/counters.h"

#ifndef FIRMPROF_COUNTERS
#if defined(FIRMPROF_ARCH_CORTEX_M_H) && __ARM_ARCH_ISA_THUMB >= 2
#define FIRMPROF_COUNTERS FIRMPROF_COUNTERS_DWT
#elif defined(FIRMPROF_ARCH_ARMV7A_H)
#define FIRMPROF_COUNTERS FIRMPROF_COUNTERS_PMU
#elif defined(CONFIG_IDF_TARGET_ESP32C2) || defined(CONFIG_IDF_TARGET_ESP32C3) ||                  \
    defined(CONFIG_IDF_TARGET_ESP32C6) || defined(CONFIG_IDF_TARGET_ESP32H2) ||                    \
    defined(CONFIG_ARCH_CHIP_ESP32C3) || defined(CONFIG_ARCH_CHIP_ESP32C3_GENERIC) ||              \
    defined(CONFIG_ARCH_CHIP_ESP32C6) || defined(CONFIG_ARCH_CHIP_ESP32H2) ||                      \
    defined(CONFIG_IDF_TARGET_ESP32H21)
#define FIRMPROF_COUNTERS FIRMPROF_COUNTERS_ESP32C3
#elif defined(FIRMPROF_ARCH_RISCV_H)
#define FIRMPROF_COUNTERS FIRMPROF_COUNTERS_RISCV
#elif defined(FIRMPROF_ARCH_XTENSA_H)
#define FIRMPROF_COUNTERS FIRMPROF_COUNTERS_XTENSA
#else
#define FIRMPROF_COUNTERS FIRMPROF_COUNTERS_NONE
#endif
#endif
#include FIRMPROF_COUNTERS

#ifndef FIRMPROF_RAW_CODES
#define FIRMPROF_RAW_CODES 0u
#endif
#ifndef FIRMPROF_SLOTS_SETTLE
#define FIRMPROF_SLOTS_SETTLE() ((void)0)
#endif
#ifndef FIRMPROF_SLOTS_FILTER
#define FIRMPROF_SLOTS_FILTER 0
#endif
#ifndef FIRMPROF_SLOTS_WIDE
#define FIRMPROF_SLOTS_WIDE 0
#endif
#ifndef FIRMPROF_SLOTS_NARROW
#define FIRMPROF_SLOTS_NARROW 0
#define firmprof_slot_fitted(slot, counts) true
#endif
#ifndef FIRMPROF_SLOTS_BORROWED
#define FIRMPROF_SLOTS_BORROWED 0
#define firmprof_slot_borrow(code) ((void)(code), 0u)
#define firmprof_slot_give_back(cycles) ((void)(cycles))
#endif

/* The CPU's clock, to turn a timer's ticks into cycles. 0 takes the timer to run at that clock. */
#ifndef FIRMPROF_CPU_HZ
#ifdef FIRMPROF_ARCH_CORTEX_M_H
extern uint32_t firmprof_cmsis_clock __asm__("SystemCoreClock") __attribute__((weak));
#define FIRMPROF_CPU_HZ (&firmprof_cmsis_clock ? firmprof_cmsis_clock : 0)
#else
#define FIRMPROF_CPU_HZ 0
#endif
#endif

/* Sets of slots, a bit each. The lasting ones can count for longer than one measured call. */
#define FIRMPROF_ALL_SLOTS ((1u << FIRMPROF_SLOTS) - 1)
#define FIRMPROF_LASTING_SLOTS                                                                     \
    (FIRMPROF_SLOTS_NARROW || FIRMPROF_SLOTS_BORROWED ? 1u : FIRMPROF_ALL_SLOTS)

/* All of these need interrupts masked. */

/* Opens one of `slots` for an event, or shares one that counts it. Returns it, or -1. */
static int firmprof_slot_claim(uint32_t code, uint32_t filter, uint32_t slots);

/* `core` is the one that claimed it. */
static void firmprof_slot_release(unsigned core, unsigned slot);

/* A lasting slot's count, in 64 bits. */
static uint64_t firmprof_slot_total(unsigned slot);

/* Reads the next event of a list such as "cycles, instructions", and moves past it. Returns 1, 0 at
 * the list's end, or FIRMPROF_ERROR_EVENT. */
static int firmprof_event_next(const char **list, struct firmprof_event *event);

#endif
