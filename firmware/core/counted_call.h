/* One call of a function, between two readings of the counters. */
#ifndef FIRMPROF_CORE_COUNTED_CALL_H
#define FIRMPROF_CORE_COUNTED_CALL_H

#include "counter_clock.h"

struct firmprof_counted_call {
    /* Volatile, so that the empty function which shows the overhead is called by the same code. */
    void (*volatile function)(void *);
    void *volatile argument;
    uint32_t slots; /* to read, a bit each */
    bool masked;
    uint32_t borrowed_code, borrowed_cycles; /* the event, and how long the call takes */

    uint32_t before[FIRMPROF_SLOTS + 1], after[FIRMPROF_SLOTS + 1];
    uint64_t counts[FIRMPROF_SLOTS + 1];
    uint32_t wrapped, overflowed; /* slots */
};

FIRMPROF_INLINE void firmprof_read_if(uint32_t slots, unsigned slot, volatile uint32_t *readings)
{
    if (slot < FIRMPROF_SLOTS && slots >> slot & 1)
        readings[slot] = firmprof_slot_read(slot);
}

/* Without a loop, so that each read is an instruction or two. */
FIRMPROF_INLINE void firmprof_read_slots(uint32_t slots, volatile uint32_t *readings)
{
    FIRMPROF_SLOTS_SETTLE();
    firmprof_read_if(slots, 0, readings);
    firmprof_read_if(slots, 1, readings);
    firmprof_read_if(slots, 2, readings);
    firmprof_read_if(slots, 3, readings);
    firmprof_read_if(slots, 4, readings);
    firmprof_read_if(slots, 5, readings);
    firmprof_read_if(slots, 6, readings);
    firmprof_read_if(slots, 7, readings);
}

FIRMPROF_INLINE void firmprof_call_between(struct firmprof_counted_call *call, uint32_t slots)
{
    firmprof_read_slots(slots, call->before);
    call->function(call->argument);
    firmprof_read_slots(slots, call->after);
}

FIRMPROF_IN_TEXT("measure") static void firmprof_call_and_read(struct firmprof_counted_call *call)
{
    uint32_t slots = call->slots;
    if (slots >> FIRMPROF_TIMER_SLOT)
        call->before[FIRMPROF_TIMER_SLOT] = firmprof_clock_now();
    if (FIRMPROF_SLOTS_NARROW && slots & FIRMPROF_ALL_SLOTS & ~1u) {
        firmprof_call_between(call, FIRMPROF_ALL_SLOTS);
    } else if (FIRMPROF_SLOTS_BORROWED && slots & 2) {
        uint32_t cycles = firmprof_slot_borrow(call->borrowed_code);
        firmprof_call_between(call, 2);
        firmprof_slot_give_back(cycles + call->borrowed_cycles);
    } else {
        firmprof_call_between(call, slots & FIRMPROF_LASTING_SLOTS);
    }
    if (slots >> FIRMPROF_TIMER_SLOT)
        call->after[FIRMPROF_TIMER_SLOT] = firmprof_clock_now();
}

/* Gives the readings their high words, from totals taken shortly before and after them. */
FIRMPROF_INLINE void firmprof_widen(struct firmprof_counted_call *call, unsigned slot)
{
    uint64_t from = call->counts[slot], to = firmprof_slot_or_clock_total(slot);
    from += call->before[slot] - (uint32_t)from;
    to -= (uint32_t)to - call->after[slot];
    call->counts[slot] = to - from;
    if (slot == FIRMPROF_TIMER_SLOT) {
        call->counts[slot] = firmprof_clock_cycles(to - from);
        return;
    }
    call->wrapped |= (uint32_t)(from >> 32 != to >> 32) << slot;
    /* A flag tells of one wrap, however many there were. */
    call->overflowed |= (uint32_t)(!FIRMPROF_SLOTS_WIDE && (to - from) >> 32) << slot;
}

FIRMPROF_IN_TEXT("measure") static void firmprof_count_one_call(struct firmprof_counted_call *call)
{
    const uint32_t lasting = call->slots & (FIRMPROF_LASTING_SLOTS | 1u << FIRMPROF_TIMER_SLOT);
    const bool masked = call->masked || (FIRMPROF_SLOTS_BORROWED && call->slots & 2);
    uint32_t mask = firmprof_arch_mask();
    for (unsigned slot = 0; slot <= FIRMPROF_TIMER_SLOT; slot++)
        if (lasting >> slot & 1)
            call->counts[slot] = firmprof_slot_or_clock_total(slot);
    if (!masked)
        firmprof_arch_unmask(mask);
    firmprof_call_and_read(call);
    if (!masked)
        mask = firmprof_arch_mask();

    uint32_t counts[FIRMPROF_SLOTS];
    for (unsigned slot = 0; slot < FIRMPROF_SLOTS; slot++) {
        uint32_t bits = FIRMPROF_SLOTS_NARROW && slot ? 0xFF : UINT32_MAX;
        counts[slot] = (call->after[slot] - call->before[slot]) & bits;
    }
    for (unsigned slot = 0; slot <= FIRMPROF_TIMER_SLOT; slot++) {
        if (lasting >> slot & 1) {
            firmprof_widen(call, slot);
        } else if (slot != FIRMPROF_TIMER_SLOT) {
            call->counts[slot] = counts[slot];
            call->overflowed |= (uint32_t)!firmprof_slot_fitted(slot, counts) << slot;
        }
    }
    firmprof_arch_unmask(mask);
}

#endif
