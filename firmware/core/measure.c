/* firmprof_measure: passes of as many events as the counters hold, each of many calls. */

#include "counted_call.h"
#include "spread.h"

#define FIRMPROF_EVENTS_A_PASS (FIRMPROF_SLOTS - FIRMPROF_SLOTS_BORROWED)
#define FIRMPROF_OVERHEAD_CALLS 8

/* A place in a list of events. */
struct firmprof_place {
    const char *list; /* NULL for all */
    unsigned index;
};

struct firmprof_tally {
    unsigned index; /* in the list */
    uint32_t code;
    int slot;
    uint64_t overhead;
    struct firmprof_spread spread;
};

/* Static, since a task's stack may be small. */
__attribute__((section(".bss.firmprof_measure"))) static struct firmprof_pass {
    const struct firmprof_measurement *measurement; /* NULL while this is free */
    unsigned core, size;
    uint32_t clock_run;
    bool lengthy; /* a call may take 2^32 cycles */
    bool spoilt;  /* the task moved to another core, or the timer was stopped */
    struct firmprof_counted_call call;
    struct firmprof_tally tallies[FIRMPROF_EVENTS_A_PASS];
} firmprof_passes[FIRMPROF_CORES];

FIRMPROF_IN_RODATA("measure") static const char firmprof_default_events[] = "cycles,instructions";
FIRMPROF_IN_RODATA("measure") static const char firmprof_all_events[] = "all";

FIRMPROF_IN_TEXT("measure") static void firmprof_nothing(void *argument)
{
    (void)argument;
}

FIRMPROF_IN_TEXT("measure")
static int firmprof_place_next(struct firmprof_place *place, struct firmprof_event *event)
{
    int found = place->list ? firmprof_event_next(&place->list, event)
                            : firmprof_event_at(place->index, event);
    place->index += found == 1;
    return found;
}

/* Returns the slot, or -1. */
FIRMPROF_IN_TEXT("measure")
static int firmprof_pass_claim(struct firmprof_pass *pass, uint32_t code, uint32_t slots)
{
    uint32_t filter = pass->measurement->filter, mask = firmprof_arch_mask();
    int slot = firmprof_slot_claim(code, filter, slots);
    if (slot < 0 && slots & 1 && code == FIRMPROF_CODE_CYCLES && !filter) {
        pass->clock_run = firmprof_clock_claim();
        slot = pass->clock_run ? FIRMPROF_TIMER_SLOT : -1;
    }
    firmprof_arch_unmask(mask);
    return slot;
}

FIRMPROF_IN_TEXT("measure") static void firmprof_pass_release(struct firmprof_pass *pass, int slot)
{
    uint32_t mask = firmprof_arch_mask();
    if (slot == FIRMPROF_TIMER_SLOT)
        firmprof_clock_release(pass->core, pass->clock_run);
    else
        firmprof_slot_release(pass->core, (unsigned)slot);
    firmprof_arch_unmask(mask);
}

/* Claims counters for the events from `place` on, and returns the index after the last that this
 * pass deals with. Each is tried alone first, so that one which the CPU lacks ends no pass. */
FIRMPROF_INLINE unsigned firmprof_pass_plan(struct firmprof_pass *pass, struct firmprof_place place)
{
    unsigned countable = 0;
    struct firmprof_event event;
    while (countable < FIRMPROF_EVENTS_A_PASS && firmprof_place_next(&place, &event) == 1) {
        int slot = firmprof_pass_claim(pass, event.code, FIRMPROF_ALL_SLOTS);
        if (slot >= 0) {
            firmprof_pass_release(pass, slot);
            pass->tallies[countable].index = place.index - 1;
            pass->tallies[countable++].code = event.code;
        }
    }
    pass->call.slots = 0;
    for (pass->size = 0; pass->size < countable; pass->size++) {
        struct firmprof_tally *tally = &pass->tallies[pass->size];
        tally->slot = firmprof_pass_claim(pass, tally->code, FIRMPROF_ALL_SLOTS);
        if (tally->slot < 0)
            return tally->index + !pass->size;
        pass->call.slots |= 1u << tally->slot;
    }
    return place.index;
}

FIRMPROF_IN_TEXT("measure") static void firmprof_pass_call(struct firmprof_pass *pass)
{
    if (!pass->spoilt)
        firmprof_count_one_call(&pass->call);
    pass->spoilt |=
        pass->core != firmprof_core_number() ||
        (pass->call.slots >> FIRMPROF_TIMER_SLOT && pass->clock_run != firmprof_clock_run());
}

/* Warms up. That also shows by how much a borrowed cycle count must advance in each call. */
FIRMPROF_IN_TEXT("measure")
static void firmprof_pass_warm(struct firmprof_pass *pass, void (*function)(void *))
{
    struct firmprof_counted_call *call = &pass->call;
    uint32_t slots = call->slots;
    call->function = function;
    if (FIRMPROF_SLOTS_BORROWED && slots & 2) {
        call->slots = 1;
        call->masked = true;
        firmprof_pass_call(pass);
    }
    firmprof_pass_call(pass);
    call->borrowed_code = pass->tallies[0].code;
    call->borrowed_cycles = (uint32_t)call->counts[0];
    call->slots = slots;
    call->masked = pass->measurement->mask_interrupts;
    call->wrapped = call->overflowed = 0;
}

FIRMPROF_INLINE void firmprof_pass_run(struct firmprof_pass *pass)
{
    struct firmprof_tally *tally, *end = pass->tallies + pass->size;
    const uint64_t *counts = pass->call.counts;
    firmprof_pass_warm(pass, firmprof_nothing);
    for (unsigned turn = 0; turn < FIRMPROF_OVERHEAD_CALLS; turn++) {
        firmprof_pass_call(pass);
        for (tally = pass->tallies; tally != end; tally++)
            if (!turn || counts[tally->slot] < tally->overhead)
                tally->overhead = counts[tally->slot];
    }

    for (tally = pass->tallies; tally != end; tally++)
        firmprof_spread_clear(&tally->spread);
    firmprof_pass_warm(pass, pass->measurement->function);
    for (uint32_t turn = 0; turn < pass->measurement->repeat; turn++) {
        firmprof_pass_call(pass);
        for (tally = pass->tallies; tally != end; tally++) {
            uint64_t count = counts[tally->slot];
            firmprof_spread_add(&tally->spread,
                                count > tally->overhead ? count - tally->overhead : 0);
        }
    }
    if (pass->lengthy)
        pass->call.overflowed |= pass->call.wrapped | 1;
    for (tally = pass->tallies; tally != end; tally++)
        firmprof_pass_release(pass, tally->slot);
}

/* Where a wrap sets only a flag, a counter that starts from zero shows whether one call can hold
 * several. */
FIRMPROF_INLINE bool firmprof_pass_is_lengthy(struct firmprof_pass *pass)
{
    const uint32_t slots = FIRMPROF_SLOTS_WIDE ? 0 : FIRMPROF_LASTING_SLOTS & ~1u;
    int slot = slots ? firmprof_pass_claim(pass, FIRMPROF_CODE_CYCLES, slots) : -1;
    if (slot < 0)
        return false;
    pass->call.function = pass->measurement->function;
    pass->call.slots = 1u << slot;
    pass->call.wrapped = 0;
    firmprof_pass_call(pass);
    firmprof_pass_release(pass, slot);
    return pass->call.wrapped != 0;
}

FIRMPROF_INLINE void firmprof_pass_judge(const struct firmprof_pass *pass,
                                         const struct firmprof_tally *tally,
                                         struct firmprof_result *result)
{
    if (pass->call.overflowed >> tally->slot & 1) {
        result->status = FIRMPROF_OVERFLOWED;
        return;
    }
    result->status = FIRMPROF_COUNTED;
    result->from_timer = tally->slot == FIRMPROF_TIMER_SLOT;
    firmprof_spread_give(&tally->spread, result);
    uint64_t range = result->maximum - result->minimum;
    uint64_t resolution = result->from_timer ? firmprof_clock_cycles(1) + 1 : 0;
    result->unstable =
        range > resolution && 100 * range > result->maximum * pass->measurement->max_deviation;
}

FIRMPROF_INLINE int firmprof_run_passes(struct firmprof_pass *pass, struct firmprof_place place,
                                        unsigned events)
{
    const struct firmprof_measurement *measurement = pass->measurement;
    pass->spoilt = false;
    pass->call.argument = measurement->argument;
    pass->call.masked = measurement->mask_interrupts;
    pass->lengthy = firmprof_pass_is_lengthy(pass);

    int error = FIRMPROF_OK;
    while (!error && place.index < events) {
        unsigned end = firmprof_pass_plan(pass, place), done = 0;
        if (pass->size)
            firmprof_pass_run(pass);
        while (!error && place.index < end) {
            struct firmprof_result result;
            firmprof_result_begin(&result, measurement->name);
            result.function = measurement->function;
            result.index = place.index;
            firmprof_place_next(&place, &result.event);
            if (!pass->spoilt && done < pass->size && pass->tallies[done].index == result.index)
                firmprof_pass_judge(pass, &pass->tallies[done++], &result);
            error = measurement->callback(measurement->context, &result);
        }
    }
    return error;
}

FIRMPROF_IN_TEXT("measure") int firmprof_measure(const struct firmprof_measurement *measurement)
{
    if (!measurement)
        return FIRMPROF_ERROR_ARGUMENT;
    if (!measurement->function)
        return FIRMPROF_ERROR_NO_FUNCTION;
    if (!measurement->repeat)
        return FIRMPROF_ERROR_REPEAT;

    struct firmprof_place first = {measurement->events, 0};
    if (!first.list)
        first.list = firmprof_default_events;
    else if (firmprof_text_equal(first.list, firmprof_all_events))
        first.list = NULL;
    struct firmprof_place last = first;
    struct firmprof_event event;
    int found;
    while ((found = firmprof_place_next(&last, &event)) == 1)
        ;
    if (found < 0 || !last.index)
        return FIRMPROF_ERROR_EVENT;

    /* Masking raises the level, which would defeat a filter. */
    if (!measurement->callback || (measurement->filter && measurement->mask_interrupts))
        return FIRMPROF_ERROR_ARGUMENT;
    if (measurement->filter && !FIRMPROF_SLOTS_FILTER)
        return FIRMPROF_ERROR_UNAVAILABLE;

    uint32_t mask = firmprof_arch_mask();
    struct firmprof_pass *pass = &firmprof_passes[firmprof_core_number()];
    bool taken = pass->measurement != NULL;
    if (!taken) {
        pass->measurement = measurement;
        pass->core = firmprof_core_number();
    }
    firmprof_arch_unmask(mask);
    if (taken)
        return FIRMPROF_ERROR_RUNNING;
    int error = firmprof_run_passes(pass, first, last.index);
    pass->measurement = NULL;
    return error;
}
