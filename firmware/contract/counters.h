/* What a back end for hardware counters provides, for the calling core. Each counter is a slot and
 * runs freely, so that several users can share it. Slot 0 counts cycles and is never written, since
 * an SDK may keep time with it. Samples take instructions from slot 1 and their event from slot 2.
 * A back end also defines:
 *   FIRMPROF_SLOTS             how many there can be, at most 8
 *   FIRMPROF_CODE_CYCLES, FIRMPROF_CODE_INSTRUCTIONS
 *                              the codes of the two portable events
 *   FIRMPROF_EVENTS(EVENT)     its own events, each as EVENT(code, "name", "description")
 * and where they apply:
 *   FIRMPROF_RAW_CODES         the bits that a code may have if it is given as a number
 *   FIRMPROF_SLOTS_SETTLE()    waits for earlier instructions, before an exact reading
 *   FIRMPROF_SLOTS_FILTER      1 if slots can count by interrupt level
 *   FIRMPROF_SLOTS_WIDE        1 if firmprof_slot_wraps misses no wrap
 *   FIRMPROF_SLOTS_NARROW      1 if those after slot 0 have 8 bits. They can all be read at any
 *                              time, and firmprof_slot_fitted(slot, counts) says whether one can
 *                              be trusted, given what each has counted
 *   FIRMPROF_SLOTS_BORROWED    1 if slot 1 is slot 0 in another mode, and counts only between
 *                              firmprof_slot_borrow(code) and firmprof_slot_give_back(cycles) */
#ifndef FIRMPROF_CONTRACT_COUNTERS_H
#define FIRMPROF_CONTRACT_COUNTERS_H

#include "base.h"

/* Sections of their own let the linker drop each part, whatever the compiler's flags. */
#define FIRMPROF_IN_TEXT(part)                                                                     \
    __attribute__((no_instrument_function, noinline, unused, section(".text.firmprof_" part)))
#define FIRMPROF_IN_RODATA(part) __attribute__((unused, section(".rodata.firmprof_" part)))

/* Makes a slot count an event, with interrupts masked. Returns false if it is absent or stuck, or
 * cannot count that. `filter` is 0, FIRMPROF_UP_TO_LEVEL or FIRMPROF_ABOVE_LEVEL. */
FIRMPROF_INLINE bool firmprof_slot_open(unsigned slot, uint32_t code, uint32_t filter);

/* `held` has a bit for each slot that is still open. */
FIRMPROF_INLINE void firmprof_slot_close(unsigned slot, uint32_t held);

/* The low word of an open slot's count, from any context. */
FIRMPROF_INLINE uint32_t firmprof_slot_read(unsigned slot);

/* `known`, which is what the last call gave, plus the wraps that the hardware has noted since. */
FIRMPROF_INLINE uint32_t firmprof_slot_wraps(unsigned slot, uint32_t known);

/* Whether a count of cycles or instructions is alive. */
FIRMPROF_INLINE bool firmprof_slot_moves(unsigned slot)
{
    uint32_t first = firmprof_slot_read(slot);
    for (unsigned look = 0; look < 16; look++)
        if (firmprof_slot_read(slot) != first)
            return true;
    return false;
}

#endif
