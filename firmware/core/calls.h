/* The call counter. Nothing in the sampler refers to it: the first hook that runs attaches it, so
 * the linker drops it from an image that has no instrumented code. */
#ifndef FIRMPROF_CORE_CALLS_H
#define FIRMPROF_CORE_CALLS_H

#include "arcs.h"
#include "note.h"

/* Sections of their own let the linker drop each part, whatever the compiler's flags. */
#define FIRMPROF_IN_PART(part)                                                                     \
    __attribute__((no_instrument_function, noinline, section(FIRMPROF_SAMPLER_SECTION "." part)))
#define FIRMPROF_IN_COUNTER FIRMPROF_IN_PART("calls")
#define FIRMPROF_IN_BSS(part) __attribute__((section(".bss.firmprof_" part)))

/* Hooks also run before start-up code has cleared RAM, so garbage must not look like a state. */
enum {
    FIRMPROF_CALLS_OFF = 0,
    FIRMPROF_CALLS_ALL = 0x5A5A5A5A,
    FIRMPROF_CALLS_ONE_TASK = 0x5B5B5B5B,
    FIRMPROF_CALLS_BUSY = 0x5C5C5C5C /* the table is being changed */
};

/* In two words, since a compiler may move a 64-bit number through the FPU. */
struct firmprof_total {
    volatile uint32_t low, high;
};

FIRMPROF_INLINE void firmprof_total_add(struct firmprof_total *total, uint32_t low, uint32_t high)
{
    total->low += low;
    total->high += high + (total->low < low);
}

FIRMPROF_INLINE void firmprof_total_clear(struct firmprof_total *total)
{
    total->low = 0;
    total->high = 0;
}

/* Counts on their way from the table to the stream. */
struct firmprof_spill {
    struct firmprof_total total; /* calls written to a note or dropped */
    uint32_t last_callee;
    uint32_t size;        /* of the open note, or 0 */
    uint32_t sweep, owed; /* the next slot to send, and the ticks since the last */
    uint32_t read, since; /* the ring's reading end, and when it got there */
    uint32_t turns;       /* spent waiting since then */
    bool sampling;        /* a sample is half written */
    bool prompt;          /* the link's writer has shown that it does not wait */
    uint8_t note[FIRMPROF_NOTE_MAX_BYTES];
};

struct firmprof_calls;

/* Frees a slot in the page of `home`. Returns false if that must wait for the link. `mask` is what
 * masking interrupts returned to the hook. */
typedef bool firmprof_evictor(struct firmprof_calls *calls, uint32_t home, uint32_t mask);

struct firmprof_calls {
    struct firmprof_arcs arcs; /* first, for the hooks in assembly */
    volatile uint32_t state;
    /* XORed into every site. While it is 1, hooks that only look at the table find nothing. */
    uint32_t disguise;
    firmprof_evictor *evict; /* NULL once the table is empty and its run is over */
    struct firmprof_total dropped;
    struct firmprof_spill spill;
};

extern struct firmprof_calls firmprof_calls[FIRMPROF_CORES];

FIRMPROF_INLINE struct firmprof_calls *firmprof_these_calls(void)
{
    return &firmprof_calls[firmprof_core_number()];
}

FIRMPROF_INLINE bool firmprof_any_core_busy(void)
{
    for (unsigned core = 0; core < FIRMPROF_CORES; core++)
        if (firmprof_cores[core].running || firmprof_cores[core].listener)
            return true;
    return false;
}

/* Counts a call that is not simply one more of a known arc. `places` has a row for each core. */
static void firmprof_count_new(uint32_t key, uint32_t site, uint32_t place,
                               uint32_t (*places)[FIRMPROF_CALL_SLOTS]);

/* Counts one call, from any context. */
FIRMPROF_INLINE void firmprof_count(uint32_t key, uint32_t site, uint32_t place,
                                    uint32_t (*places)[FIRMPROF_CALL_SLOTS])
{
    uint32_t mask = firmprof_arch_mask();
    struct firmprof_calls *calls = firmprof_these_calls();
    bool counted =
        calls->state == FIRMPROF_CALLS_ALL && firmprof_arcs_add(&calls->arcs, key, site, 1);
    firmprof_arch_unmask(mask);
    if (FIRMPROF_UNLIKELY(!counted))
        firmprof_count_new(key, site, place, places);
}

/* With interrupts masked. A run that goes on from an earlier one keeps the table. */
static void firmprof_calls_begin(struct firmprof_calls *calls, firmprof_evictor *evict);
static void firmprof_calls_disguise(struct firmprof_calls *calls, uint32_t disguise);

/* Whether the scheduler has said that a task runs which is not the counted one. */
FIRMPROF_INLINE bool firmprof_switched_away(void);

#endif
