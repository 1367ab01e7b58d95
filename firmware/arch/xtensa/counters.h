/* CCOUNT, then the counters of the performance monitor. */
#ifndef FIRMPROF_ARCH_XTENSA_COUNTERS_H
#define FIRMPROF_ARCH_XTENSA_COUNTERS_H

#include "../../contract/counters.h"
#include "events.h"

/* How many of the monitor's counters to use. ESP-IDF's tracing keeps a checksum in the second. */
#ifndef FIRMPROF_XTENSA_COUNTERS
#if !defined(XCHAL_NUM_PERF_COUNTERS)
#define FIRMPROF_XTENSA_COUNTERS 0
#elif defined(CONFIG_APPTRACE_ENABLE)
#define FIRMPROF_XTENSA_COUNTERS 1
#else
#define FIRMPROF_XTENSA_COUNTERS (XCHAL_NUM_PERF_COUNTERS < 7 ? XCHAL_NUM_PERF_COUNTERS : 7)
#endif
#endif

/* A code is a select and a mask. */
#define FIRMPROF_SLOTS (1 + FIRMPROF_XTENSA_COUNTERS)
#define FIRMPROF_SLOTS_FILTER (FIRMPROF_XTENSA_COUNTERS > 0)
#define FIRMPROF_RAW_CODES 0x1FFFFFu
#define FIRMPROF_CODE_CYCLES 0x000001u
#define FIRMPROF_CODE_INSTRUCTIONS 0x028DFFu
#define FIRMPROF_EVENTS FIRMPROF_XTENSA_EVENTS

#define FIRMPROF_ERI_PGM 0x101000u
#define FIRMPROF_ERI_PM(slot) (0x101080u + 4 * ((slot)-1))
#define FIRMPROF_ERI_PMCTRL(slot) (0x101100u + 4 * ((slot)-1))
#define FIRMPROF_ERI_PMSTAT(slot) (0x101180u + 4 * ((slot)-1))

#ifndef FIRMPROF_ERI_READ
/* rer a2, a2 and wer a2, a3, which not every assembler is configured for. */
#define FIRMPROF_ERI_READ(address)                                                                 \
    __extension__({                                                                                \
        register uint32_t a2_ __asm__("a2") = (address);                                           \
        __asm__ volatile(".byte 0x20, 0x62, 0x40" : "+r"(a2_));                                    \
        a2_;                                                                                       \
    })
#define FIRMPROF_ERI_WRITE(address, value)                                                         \
    __extension__({                                                                                \
        uint32_t address_ = (address), value_ = (value);                                           \
        register uint32_t a2_ __asm__("a2") = value_;                                              \
        register uint32_t a3_ __asm__("a3") = address_;                                            \
        __asm__ volatile(".byte 0x20, 0x73, 0x40" ::"r"(a2_), "r"(a3_));                           \
    })
#define FIRMPROF_CCOUNT_READ()                                                                     \
    __extension__({                                                                                \
        uint32_t ccount_;                                                                          \
        __asm__ volatile("rsr %0, ccount" : "=r"(ccount_));                                        \
        ccount_;                                                                                   \
    })
#endif

FIRMPROF_INLINE uint32_t firmprof_slot_read(unsigned slot)
{
    return FIRMPROF_SLOTS > 1 && slot ? FIRMPROF_ERI_READ(FIRMPROF_ERI_PM(slot))
                                      : FIRMPROF_CCOUNT_READ();
}

/* The filter's low byte is the register's: a level, and whether to count above it or up to it. */
FIRMPROF_INLINE void firmprof_monitor_program(unsigned slot, uint32_t code, uint32_t filter)
{
    uint32_t levels = (filter ? filter : FIRMPROF_UP_TO_LEVEL(15)) & 0xFF;
    FIRMPROF_ERI_WRITE(FIRMPROF_ERI_PMCTRL(slot), code << 16 | code >> 16 << 8 | levels);
    FIRMPROF_ERI_WRITE(FIRMPROF_ERI_PM(slot), 0);
}

FIRMPROF_INLINE bool firmprof_slot_open(unsigned slot, uint32_t code, uint32_t filter)
{
    if (FIRMPROF_SLOTS == 1 || !slot)
        return code == FIRMPROF_CODE_CYCLES && !filter && firmprof_slot_moves(0);
    if (code >> 16 > FIRMPROF_XTENSA_LAST_SELECT)
        return false;
    FIRMPROF_ERI_WRITE(FIRMPROF_ERI_PGM, 1);
    firmprof_monitor_program(slot, FIRMPROF_CODE_CYCLES, 0);
    bool works = firmprof_slot_moves(slot);
    firmprof_monitor_program(slot, works ? code : 0, filter);
    return works;
}

FIRMPROF_INLINE void firmprof_slot_close(unsigned slot, uint32_t held)
{
    (void)held;
    if (FIRMPROF_SLOTS > 1 && slot)
        FIRMPROF_ERI_WRITE(FIRMPROF_ERI_PMCTRL(slot), 0);
}

/* Writing the overflow bit clears it. */
FIRMPROF_INLINE uint32_t firmprof_slot_wraps(unsigned slot, uint32_t known)
{
    if (FIRMPROF_SLOTS == 1 || !slot || !(FIRMPROF_ERI_READ(FIRMPROF_ERI_PMSTAT(slot)) & 1))
        return known;
    FIRMPROF_ERI_WRITE(FIRMPROF_ERI_PMSTAT(slot), 1);
    return known + 1;
}

#endif
