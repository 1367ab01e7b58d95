#include "counter_slots.h"

struct firmprof_slot_use {
    uint32_t users, code, filter;
    uint32_t wraps; /* as the back end last gave them */
    uint64_t total; /* its low word is the count last read */
};

__attribute__((section(".bss.firmprof_slots"))) static struct firmprof_slot_use
    firmprof_slot_uses[FIRMPROF_CORES][FIRMPROF_SLOTS];

FIRMPROF_IN_TEXT("slot_total") static uint64_t firmprof_slot_total(unsigned slot)
{
    struct firmprof_slot_use *use = &firmprof_slot_uses[firmprof_core_number()][slot];
    FIRMPROF_SLOTS_SETTLE();
    uint32_t wraps = firmprof_slot_wraps(slot, use->wraps), low = firmprof_slot_read(slot);
    uint32_t later = firmprof_slot_wraps(slot, wraps);
    if (later != wraps)
        low = firmprof_slot_read(slot);

    /* A count that has gone down has wrapped, whether or not the hardware says so. */
    uint32_t gained = later - use->wraps;
    if (!gained && low < (uint32_t)use->total)
        gained = 1;
    use->wraps = later;
    return use->total = ((use->total >> 32) + gained) << 32 | low;
}

/* Instructions go to slot 1 if they can, and other events fill the slots from the end, so that the
 * ones that samples need stay free the longest. */
FIRMPROF_INLINE unsigned firmprof_slot_choice(unsigned turn, uint32_t code)
{
    return !turn || code == FIRMPROF_CODE_INSTRUCTIONS ? turn : FIRMPROF_SLOTS - turn;
}

FIRMPROF_IN_TEXT("slots")
static int firmprof_slot_claim(uint32_t code, uint32_t filter, uint32_t slots)
{
    struct firmprof_slot_use *uses = firmprof_slot_uses[firmprof_core_number()];
    for (unsigned slot = 0; slot < FIRMPROF_SLOTS; slot++) {
        struct firmprof_slot_use *use = &uses[slot];
        if (slots >> slot & 1 && use->users && use->code == code && use->filter == filter) {
            use->users++;
            return (int)slot;
        }
    }
    for (unsigned turn = 0; turn < FIRMPROF_SLOTS; turn++) {
        unsigned slot = firmprof_slot_choice(turn, code);
        struct firmprof_slot_use *use = &uses[slot];
        if (slots >> slot & 1 && !use->users && firmprof_slot_open(slot, code, filter)) {
            use->users = 1;
            use->code = code;
            use->filter = filter;
            return (int)slot;
        }
    }
    return -1;
}

FIRMPROF_IN_TEXT("slots") static void firmprof_slot_release(unsigned core, unsigned slot)
{
    struct firmprof_slot_use *uses = firmprof_slot_uses[core];
    /* A task that has moved to another core cannot reach the counter, which stays taken. */
    if (core != firmprof_core_number() || --uses[slot].users)
        return;
    uint32_t held = 0;
    for (unsigned other = 0; other < FIRMPROF_SLOTS; other++)
        held |= (uint32_t)(uses[other].users != 0) << other;
    firmprof_slot_close(slot, held);
}
