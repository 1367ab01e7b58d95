/* The DWT of Armv7-M and Armv8-M Mainline: a cycle count, and five counters of 8 bits. */
#ifndef FIRMPROF_ARCH_CORTEX_M_COUNTERS_H
#define FIRMPROF_ARCH_CORTEX_M_COUNTERS_H

#include "../../contract/counters.h"

/* Each event has a slot of its own, which is its code. */
#define FIRMPROF_SLOTS 7
#define FIRMPROF_SLOTS_NARROW 1
#define FIRMPROF_CODE_CYCLES 0u
#define FIRMPROF_CODE_INSTRUCTIONS 1u
#define FIRMPROF_EVENTS(EVENT)                                                                     \
    EVENT(2, "cpi", "Extra cycles of slow instructions and fetches, not loads or stores")          \
    EVENT(3, "exc", "Cycles entering and leaving exceptions")                                      \
    EVENT(4, "sleep", "Cycles asleep")                                                             \
    EVENT(5, "lsu", "Extra cycles of loads and stores")                                            \
    EVENT(6, "fold", "Instructions that took no cycle")

#ifndef FIRMPROF_DWT_READ
#define FIRMPROF_DWT_READ(address) FIRMPROF_REGISTER(address)
#define FIRMPROF_DWT_WRITE(address, value) (FIRMPROF_REGISTER(address) = (value))
#endif

#define FIRMPROF_DEMCR 0xE000EDFCu
#define FIRMPROF_DWT_CTRL 0xE0001000u
#define FIRMPROF_DWT_CYCCNT 0xE0001004u
#define FIRMPROF_DWT_LAR 0xE0001FB0u
#define FIRMPROF_DWT_EVENT(slot) FIRMPROF_DWT_READ(FIRMPROF_DWT_CTRL + 4 * (slot))

enum {
    FIRMPROF_DWT_CPI = 2,
    FIRMPROF_DWT_EXC,
    FIRMPROF_DWT_SLEEP,
    FIRMPROF_DWT_LSU,
    FIRMPROF_DWT_FOLD,

    FIRMPROF_DEMCR_TRCENA = 1 << 24,
    FIRMPROF_DWT_CYCCNTENA = 1,
    FIRMPROF_DWT_EVTENA = 0x1F << 17,
    FIRMPROF_DWT_NOPRFCNT = 1 << 24,
    FIRMPROF_DWT_NOCYCCNT = 1 << 25
};

FIRMPROF_INLINE uint32_t firmprof_slot_read(unsigned slot)
{
    if (slot > 1)
        return FIRMPROF_DWT_EVENT(slot);
    uint32_t count = FIRMPROF_DWT_READ(FIRMPROF_DWT_CYCCNT);
    if (slot == 1) {
        count -= FIRMPROF_DWT_EVENT(FIRMPROF_DWT_CPI);
        count -= FIRMPROF_DWT_EVENT(FIRMPROF_DWT_EXC);
        count -= FIRMPROF_DWT_EVENT(FIRMPROF_DWT_SLEEP);
        count -= FIRMPROF_DWT_EVENT(FIRMPROF_DWT_LSU);
        count += FIRMPROF_DWT_EVENT(FIRMPROF_DWT_FOLD);
    }
    return count;
}

/* None gains more than 1 a cycle. The margin is for the cycles between one's read and the next. */
FIRMPROF_INLINE bool firmprof_slot_fitted(unsigned slot, const uint32_t *counts)
{
    const uint32_t limit = 256 - 8;
    return counts[0] < limit && (slot != 1 || counts[0] + counts[FIRMPROF_DWT_FOLD] < limit);
}

/* Without a debugger, nothing else has powered the unit; a Cortex-M7 also keeps it locked. */
FIRMPROF_INLINE bool firmprof_slot_open(unsigned slot, uint32_t code, uint32_t filter)
{
    (void)filter;
    if (code != slot)
        return false;
    FIRMPROF_DWT_WRITE(FIRMPROF_DEMCR, FIRMPROF_DWT_READ(FIRMPROF_DEMCR) | FIRMPROF_DEMCR_TRCENA);
    FIRMPROF_DWT_WRITE(FIRMPROF_DWT_LAR, 0xC5ACCE55u);
    uint32_t control = FIRMPROF_DWT_READ(FIRMPROF_DWT_CTRL);
    if (control & FIRMPROF_DWT_NOCYCCNT || (slot && control & FIRMPROF_DWT_NOPRFCNT))
        return false;
    control |= FIRMPROF_DWT_CYCCNTENA;
    FIRMPROF_DWT_WRITE(FIRMPROF_DWT_CTRL, control);
    if (!firmprof_slot_moves(0))
        return false;
    if (!slot)
        return true;

    /* Reading these registers takes extra cycles, which one of the two must count. */
    FIRMPROF_DWT_WRITE(FIRMPROF_DWT_CTRL, control | FIRMPROF_DWT_EVTENA);
    if (firmprof_slot_moves(FIRMPROF_DWT_LSU) || firmprof_slot_moves(FIRMPROF_DWT_CPI))
        return true;
    FIRMPROF_DWT_WRITE(FIRMPROF_DWT_CTRL, control);
    return false;
}

/* The small counters send a trace packet at each wrap, which would crowd a user's SWO. */
FIRMPROF_INLINE void firmprof_slot_close(unsigned slot, uint32_t held)
{
    if (slot && held <= 1)
        FIRMPROF_DWT_WRITE(FIRMPROF_DWT_CTRL,
                           FIRMPROF_DWT_READ(FIRMPROF_DWT_CTRL) & ~(uint32_t)FIRMPROF_DWT_EVTENA);
}

FIRMPROF_INLINE uint32_t firmprof_slot_wraps(unsigned slot, uint32_t known)
{
    (void)slot;
    return known;
}

#endif
