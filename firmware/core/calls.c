#include "calls.h"

#include "spill.h"

FIRMPROF_IN_BSS("calls") __attribute__((used)) struct firmprof_calls firmprof_calls[FIRMPROF_CORES];

FIRMPROF_IN_BSS("tasks") static struct {
    uint32_t counted;                            /* 0 for all */
    volatile uint32_t announced[FIRMPROF_CORES]; /* by firmprof_task_switched */
} firmprof_limit;

FIRMPROF_INLINE uint32_t firmprof_running_task(void)
{
    uint32_t announced = firmprof_limit.announced[firmprof_core_number()];
    return announced ? announced : firmprof_os_current_task();
}

FIRMPROF_INLINE bool firmprof_switched_away(void)
{
    uint32_t announced = firmprof_limit.announced[firmprof_core_number()];
    return firmprof_limit.counted && announced && announced != firmprof_limit.counted;
}

FIRMPROF_IN_COUNTER static void firmprof_calls_disguise(struct firmprof_calls *calls,
                                                        uint32_t disguise)
{
    for (uint32_t at = 0; disguise != calls->disguise && at < FIRMPROF_CALL_SLOTS; at++)
        if (firmprof_slot_used(&calls->arcs.slots[at]))
            ((volatile struct firmprof_slot *)calls->arcs.slots)[at].site ^= 1;
    calls->disguise = disguise;
}

FIRMPROF_IN_COUNTER static void firmprof_calls_begin(struct firmprof_calls *calls,
                                                     firmprof_evictor *evict)
{
    if (calls->evict != evict) {
        if (calls->evict)
            firmprof_arcs_clear(&calls->arcs);
        calls->evict = evict;
        firmprof_total_clear(&calls->dropped);
        calls->disguise = firmprof_limit.counted != 0;
    }
    firmprof_calls_disguise(calls, firmprof_limit.counted != 0);
    calls->state = firmprof_limit.counted ? FIRMPROF_CALLS_ONE_TASK : FIRMPROF_CALLS_ALL;
}

/* Returns false if the call must wait for the link. */
FIRMPROF_INLINE bool firmprof_count_masked(uint32_t key, uint32_t site, uint32_t place,
                                           uint32_t (*places)[FIRMPROF_CALL_SLOTS], uint32_t mask)
{
    struct firmprof_core *core = firmprof_this_core();
    struct firmprof_calls *calls = firmprof_these_calls();
    if (!core->listener && core->running)
        firmprof_spill_attach(core, calls);

    uint32_t state = calls->state;
    if (state != FIRMPROF_CALLS_ALL && state != FIRMPROF_CALLS_ONE_TASK) {
        /* An interrupt that cannot be masked; or the scheduler, being asked which task runs. */
        if (state == FIRMPROF_CALLS_BUSY && !firmprof_limit.counted)
            firmprof_total_add(&calls->dropped, 1, 0);
        return true;
    }

    bool done = true;
    calls->state = FIRMPROF_CALLS_BUSY;
    site ^= calls->disguise;
    /* An arc that an interrupt has added meanwhile just comes twice. */
    if (state == FIRMPROF_CALLS_ALL || (firmprof_running_task() == firmprof_limit.counted &&
                                        !firmprof_arcs_add(&calls->arcs, key, site, 1))) {
        if (places)
            calls->arcs.places = places[firmprof_core_number()];
        uint32_t home = firmprof_arcs_home(key);
        done = !firmprof_arcs_full(&calls->arcs, home) || calls->evict(calls, home, mask);
        if (done)
            firmprof_arcs_insert(&calls->arcs, key, site, place, 1);
    }
    calls->state = state;
    return done;
}

FIRMPROF_IN_COUNTER static void firmprof_count_new(uint32_t key, uint32_t site, uint32_t place,
                                                   uint32_t (*places)[FIRMPROF_CALL_SLOTS])
{
    for (;;) {
        uint32_t mask = firmprof_arch_mask();
        bool done = firmprof_count_masked(key, site, place, places, mask);
        firmprof_arch_unmask(mask);
        if (done)
            return;
        firmprof_spill_wait();
    }
}

FIRMPROF_IN_PART("mcount")
__attribute__((used)) void firmprof_count_call(uintptr_t site, uintptr_t callee)
{
    firmprof_count(firmprof_arc_key((uint32_t)site, (uint32_t)callee, 0), (uint32_t)site, 0, NULL);
}

FIRMPROF_IN_PART("limit") uint32_t firmprof_current_task(void)
{
    uint32_t mask = firmprof_arch_mask();
    uint32_t task = firmprof_running_task();
    firmprof_arch_unmask(mask);
    return task;
}

FIRMPROF_IN_PART("limit") int firmprof_count_task(uint32_t task)
{
    if (firmprof_any_core_busy())
        return FIRMPROF_ERROR_RUNNING;
    firmprof_limit.counted = task;
    return FIRMPROF_OK;
}

FIRMPROF_IN_PART("limit") void firmprof_task_switched(uint32_t task)
{
    firmprof_limit.announced[firmprof_core_number()] = task;
}
