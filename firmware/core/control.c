/* Starting and stopping a run. */

#include "drain.h"
#include "encoder.h"
#include "note.h"
#include "schedule.h"
#include "table.h"
#include "throttle.h"

/* Until a sample shows less: longer than any CPU takes to enter an interrupt. */
#define FIRMPROF_WORST_LATENCY_US 25u

FIRMPROF_INLINE void firmprof_describe_run(struct firmprof_key *key, uint32_t rate, uint32_t hz)
{
    const struct firmprof_table *table = firmprof_table_get();
    /* A run that found the ring full from start to end hands its losses on to this one. */
    bool unsent = FIRMPROF_RING_FILLS && key->flags & FIRMPROF_KEY_STARTED;
    key->flags = FIRMPROF_COUNTERS_A_SAMPLE << FIRMPROF_KEY_COUNTERS_SHIFT |
                 (FIRMPROF_DICTIONARY_BITS == 7 ? FIRMPROF_KEY_LARGE_DICTIONARY : 0);
    if (table->used_bytes) {
        key->flags |= FIRMPROF_KEY_PREPARED;
        key->identity[0] = table->identity[0];
        key->identity[1] = table->identity[1];
    } else {
        key->identity[0] = (uint32_t)(uintptr_t)table;
        key->identity[1] = (uint32_t)(uintptr_t)firmprof_start;
    }
    key->cpu = FIRMPROF_CPU;
    key->ticks_per_second = hz;
    key->rate = rate;
    /* Differs between cores and between runs, so that their moments are independent. */
    key->seed = (uint32_t)(FIRMPROF_SEED)*FIRMPROF_MAX_CORES + firmprof_core_number() + key->taken;
    key->cell_start[0] = key->cell_start[1] = 0;
    key->cell_ticks = hz / rate;
    key->busy_ticks = 0;
#ifdef FIRMPROF_TIMER_TURN_TICKS
    key->turn_ticks = FIRMPROF_TIMER_TURN_TICKS;
#endif
    if (!unsent)
        key->taken = key->lost = 0;
}

FIRMPROF_INLINE int firmprof_begin_run(struct firmprof_core *core, uint32_t rate,
                                       firmprof_listener *listener)
{
    if (core->running || core->listener)
        return FIRMPROF_ERROR_RUNNING;
    if (!listener && !firmprof_sample_counters_known())
        return FIRMPROF_ERROR_EVENT;
    uint32_t hz = firmprof_os_attach_timer() ? firmprof_timer_start(rate) : 0;
    if (!hz)
        return FIRMPROF_ERROR_TIMER;
    if (hz / rate < FIRMPROF_MIN_CELL_TICKS || hz / rate > FIRMPROF_MAX_CELL_TICKS) {
        firmprof_timer_stop();
        return FIRMPROF_ERROR_RATE;
    }
    firmprof_describe_run(&core->key, rate, hz);

    struct firmprof_schedule *schedule = &core->schedule;
    schedule->due = schedule->began = schedule->cells = 0;
    schedule->period = schedule->next_ticks = core->key.cell_ticks;
    schedule->microsecond = hz / 1000000 + 1;
    schedule->latency = FIRMPROF_WORST_LATENCY_US * schedule->microsecond;
    core->marks = 0;
    firmprof_tasks_begin(core);
    core->listener = listener;
    core->running = !listener;
    if (core->running) {
        firmprof_sample_counters_start(core);
        firmprof_drain_with_key(core, FIRMPROF_KEY_STARTED);
    }
    firmprof_schedule_next(core);
    return FIRMPROF_OK;
}

/* While set, an OS that visits each core starts this there instead, or with 0 stops it. */
#define FIRMPROF_VISITS_CORES (FIRMPROF_OS_TASKS && FIRMPROF_CORES > 1)
static int (*firmprof_instead)(uint32_t rate);

FIRMPROF_FUNCTION FIRMPROF_COLD static int firmprof_start_core(uint32_t rate)
{
    if (FIRMPROF_VISITS_CORES && firmprof_instead)
        return firmprof_instead(rate);
    uint32_t mask = firmprof_arch_mask();
    int result = firmprof_begin_run(firmprof_this_core(), rate, NULL);
    firmprof_arch_unmask(mask);
    return result;
}

FIRMPROF_FUNCTION FIRMPROF_COLD static int firmprof_stop_core(void)
{
    if (FIRMPROF_VISITS_CORES && firmprof_instead)
        return firmprof_instead(0);
    struct firmprof_core *core = firmprof_this_core();
    if (core->running && core->listener)
        core->listener(core, NULL); /* before masking, since it may wait for the link */

    uint32_t mask = firmprof_arch_mask();
    bool was_running = core->running;
    if (was_running) {
        firmprof_timer_stop();
        firmprof_sample_counters_stop();
        core->running = false;
        core->listener = NULL;
        firmprof_drain_with_key(core, FIRMPROF_KEY_STOPPED);
    }
    firmprof_arch_unmask(mask);
    return was_running ? FIRMPROF_OK : FIRMPROF_ERROR_NOT_RUNNING;
}

FIRMPROF_FUNCTION FIRMPROF_COLD int firmprof_start(uint32_t rate)
{
    if (!rate)
        return FIRMPROF_ERROR_RATE;
    return firmprof_transport_open() ? firmprof_os_start(rate) : FIRMPROF_ERROR_TRANSPORT;
}

FIRMPROF_FUNCTION FIRMPROF_COLD int firmprof_stop(void)
{
    int result = firmprof_os_stop();
    firmprof_poll();
    return result;
}

/* A link that is behind gets one mark a sample, or a fast loop would crowd the samples out. */
FIRMPROF_INLINE bool firmprof_mark_is_due(const struct firmprof_core *core)
{
    static uint8_t taken_at_mark[FIRMPROF_CORES];
    unsigned number = firmprof_core_number();
    uint8_t taken = (uint8_t)core->key.taken, before = taken_at_mark[number];
    taken_at_mark[number] = taken;
    return taken != before || !core->marks ||
           !(firmprof_ring_waiting(&core->ring) | firmprof_throttles[number].step);
}

FIRMPROF_FUNCTION FIRMPROF_COLD void firmprof_mark(void)
{
    uint32_t mask = firmprof_arch_mask();
    struct firmprof_core *core = firmprof_this_core();
    if (core->running && firmprof_mark_is_due(core)) {
        /* Numbered, so that the count of iterations survives a mark that is lost or left out. */
        uint8_t note[2 * FIRMPROF_VARINT_MAX_BYTES];
        uint8_t *end = firmprof_put_varint(firmprof_put_varint(note, core->marks),
                                           firmprof_schedule_now(core));
        firmprof_note(FIRMPROF_NOTE_MARK, note, (size_t)(end - note));
    }
    core->marks += core->running;
    firmprof_arch_unmask(mask);
}
