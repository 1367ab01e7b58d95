#include "spill.h"

#include "../../common/calls.h"
#include "schedule.h"

/* Whether a hook that waits for the link drains the ring itself. Under an operating system the
 * link's writer is likely to take locks, so there that is left to whoever usually does it. */
#ifndef FIRMPROF_CALL_POLLS
#define FIRMPROF_CALL_POLLS                                                                        \
    (FIRMPROF_TRANSPORT_IN_SAMPLER || (!FIRMPROF_OS_TASKS && !FIRMPROF_TRANSPORT_BLOCKS))
#endif

#define FIRMPROF_ARC_MAX_BYTES (4 * FIRMPROF_VARINT_MAX_BYTES)

/* A note is sent once it is this long. The rest is for hooks that can neither send nor wait. */
#define FIRMPROF_SPILL_BYTES (FIRMPROF_NOTE_MAX_BYTES - 2 * FIRMPROF_ARC_MAX_BYTES)

/* Ends a wait even if the timer stands still, as some do while their interrupt is held off. */
#define FIRMPROF_MAX_TURNS (FIRMPROF_CALL_WAIT_MS * 4096u)

/* Counts leave half the ring to samples, and to hooks that cannot wait. */
FIRMPROF_INLINE bool firmprof_link_is_free(const struct firmprof_core *core)
{
    return !FIRMPROF_RING_FILLS || firmprof_ring_waiting(&core->ring) < FIRMPROF_SAMPLE_SLOTS / 2;
}

/* Whether the caller has interrupted this core's firmprof_poll, or is called by it. */
FIRMPROF_INLINE bool firmprof_within_poll(void)
{
#if FIRMPROF_RING_FILLS
    return firmprof_reader.claimed[firmprof_core_number()];
#else
    return false;
#endif
}

/* Whether a packet has left within FIRMPROF_CALL_WAIT_MS. */
FIRMPROF_INLINE bool firmprof_link_is_alive(const struct firmprof_core *core,
                                            struct firmprof_spill *spill)
{
    /* A link that only moves while nobody waits for it is not waited for again. */
    bool moved = core->ring.ends.read != spill->read &&
                 (FIRMPROF_CALL_POLLS || spill->turns <= FIRMPROF_MAX_TURNS);
    if (!moved && spill->turns > FIRMPROF_MAX_TURNS)
        return false;
    uint32_t now = firmprof_schedule_now(core);
    if (moved || !spill->turns) {
        spill->read = core->ring.ends.read;
        spill->since = now;
        spill->turns = 0;
    }
    int32_t limit = (int32_t)((core->key.ticks_per_second >> 14) + 1) * FIRMPROF_CALL_WAIT_MS;
    if ((int32_t)(now - spill->since) / 16 >= limit)
        spill->turns = FIRMPROF_MAX_TURNS;
    return ++spill->turns <= FIRMPROF_MAX_TURNS;
}

FIRMPROF_IN_COUNTER static void firmprof_spill_open(struct firmprof_calls *calls)
{
    struct firmprof_spill *spill = &calls->spill;
    firmprof_total_add(&spill->total, calls->dropped.low, calls->dropped.high);
    firmprof_total_clear(&calls->dropped);
    spill->note[0] = calls->arcs.places ? FIRMPROF_CALLS_PLACES : 0;
    uint8_t *at = firmprof_put_varint(spill->note + 1, spill->total.low);
    spill->size = (uint32_t)(firmprof_put_varint(at, spill->total.high) - spill->note);
    spill->last_callee = 0;
}

/* Takes the count out of a slot, and leaves its arc there. */
FIRMPROF_IN_COUNTER static void firmprof_spill_slot(struct firmprof_calls *calls, uint32_t slot)
{
    struct firmprof_spill *spill = &calls->spill;
    struct firmprof_arc arc = firmprof_arcs_get(&calls->arcs, slot, calls->disguise);
    calls->arcs.slots[slot].room = UINT32_MAX;
    if (!spill->size)
        firmprof_spill_open(calls);
    if (spill->size > FIRMPROF_NOTE_MAX_BYTES - FIRMPROF_ARC_MAX_BYTES) {
        firmprof_total_add(&calls->dropped, arc.calls, 0);
        return;
    }
    uint8_t *at = firmprof_put_varint(spill->note + spill->size, arc.calls);
    at = firmprof_put_varint(at, firmprof_fold(arc.callee - spill->last_callee));
    at = firmprof_put_varint(at, firmprof_fold(arc.site - arc.callee));
    if (spill->note[0] & FIRMPROF_CALLS_PLACES)
        at = firmprof_put_varint(at, arc.place ? firmprof_fold(arc.place - arc.callee) : 0);
    spill->size = (uint32_t)(at - spill->note);
    spill->last_callee = arc.callee;
    firmprof_total_add(&spill->total, arc.calls, 0);
}

FIRMPROF_INLINE bool firmprof_slot_counts(const struct firmprof_slot *slot)
{
    return slot->room != UINT32_MAX && firmprof_slot_used(slot);
}

FIRMPROF_IN_COUNTER __attribute__((flatten)) static bool
firmprof_spill_send(struct firmprof_spill *spill)
{
    if (firmprof_note(FIRMPROF_NOTE_CALLS, spill->note, spill->size) != FIRMPROF_OK)
        return false;
    spill->size = 0;
    if (spill->turns <= FIRMPROF_MAX_TURNS)
        spill->turns = 0;
    return true;
}

/* Sends the open note now, or returns false if waiting is better. */
FIRMPROF_INLINE bool firmprof_spill_offer(const struct firmprof_core *core,
                                          struct firmprof_spill *spill, bool may_wait)
{
    if (may_wait && !firmprof_link_is_free(core) && firmprof_link_is_alive(core, spill))
        return false;
    firmprof_spill_send(spill);
    return true;
}

FIRMPROF_IN_COUNTER static bool firmprof_spill_evict(struct firmprof_calls *calls, uint32_t home,
                                                     uint32_t mask)
{
    struct firmprof_spill *spill = &calls->spill;
    if (spill->size >= FIRMPROF_SPILL_BYTES && !spill->sampling) {
        bool may_wait = FIRMPROF_CALL_POLLS
                            ? !firmprof_within_poll()
                            : firmprof_arch_was_preemptible(mask) && firmprof_os_current_task();
        if (!firmprof_spill_offer(firmprof_this_core(), spill, may_wait))
            return false;
    }
    uint32_t victim = firmprof_arcs_pick(&calls->arcs, home);
    if (firmprof_slot_counts(&calls->arcs.slots[victim]))
        firmprof_spill_slot(calls, victim);
    firmprof_arcs_remove(&calls->arcs, victim);
    return true;
}

FIRMPROF_IN_COUNTER static void firmprof_spill_wait(void)
{
    if (!FIRMPROF_RING_FILLS || !FIRMPROF_CALL_POLLS)
        return;
    /* An interrupt in the middle of a poll could not wait for the link, so it is held off, unless
     * the writer may wait too: then the poll is long, and may need interrupts to end. */
    uint32_t mask = firmprof_arch_mask();
    struct firmprof_spill *spill = &firmprof_these_calls()->spill;
    if (spill->prompt)
        firmprof_poll();
    firmprof_arch_unmask(mask);
    if (!spill->prompt && firmprof_poll() && !firmprof_link_is_free(firmprof_this_core()))
        spill->prompt = true;
}

/* Goes round the table once a second, so that a run need not stop to deliver its counts. */
FIRMPROF_INLINE void firmprof_spill_sweep(struct firmprof_core *core, struct firmprof_calls *calls)
{
    struct firmprof_spill *spill = &calls->spill;
    uint32_t step = core->key.ticks_per_second / FIRMPROF_CALL_SLOTS + 1;
    if (spill->owed < core->key.ticks_per_second)
        spill->owed += core->key.cell_ticks;
    for (; spill->owed >= step; spill->owed -= step) {
        /* A short note waits a quarter of a round at most. One at the start of each round, even an
         * empty one, tells what has been dropped. */
        bool waited = spill->size && spill->sweep % (FIRMPROF_CALL_SLOTS / 4) == 0;
        if (waited || spill->size >= FIRMPROF_SPILL_BYTES || spill->sweep == FIRMPROF_CALL_SLOTS) {
            if (!spill->size)
                firmprof_spill_open(calls);
            if (firmprof_link_is_free(core) && firmprof_spill_send(spill))
                spill->sweep %= FIRMPROF_CALL_SLOTS;
            return;
        }
        if (firmprof_slot_counts(&calls->arcs.slots[spill->sweep]))
            firmprof_spill_slot(calls, spill->sweep);
        spill->sweep++;
    }
}

/* Sends the open note, if any, from the application's call to stop. */
FIRMPROF_IN_COUNTER static void firmprof_spill_push(struct firmprof_core *core,
                                                    struct firmprof_spill *spill)
{
    for (bool done = !spill->size; !done;) {
        uint32_t mask = firmprof_arch_mask();
        done = firmprof_spill_offer(core, spill, true);
        firmprof_arch_unmask(mask);
        if (!done)
            firmprof_poll();
    }
}

FIRMPROF_INLINE void firmprof_spill_finish(struct firmprof_core *core, struct firmprof_calls *calls)
{
    struct firmprof_spill *spill = &calls->spill;
    calls->state = FIRMPROF_CALLS_OFF;
    if (!FIRMPROF_CALL_POLLS)
        spill->turns = 0;
    for (uint32_t at = 0; at < FIRMPROF_CALL_SLOTS; at++) {
        if (spill->size >= FIRMPROF_SPILL_BYTES)
            firmprof_spill_push(core, spill);
        if (firmprof_slot_counts(&calls->arcs.slots[at]))
            firmprof_spill_slot(calls, at);
    }
    firmprof_arcs_clear(&calls->arcs);
    calls->evict = NULL;

    /* Only a fresh note has the final total. */
    firmprof_spill_push(core, spill);
    if (!spill->size) {
        firmprof_spill_open(calls);
        spill->note[0] |= FIRMPROF_CALLS_LAST;
        firmprof_spill_push(core, spill);
    }
}

/* A sample that names no task would mix the others' time into the counted task's profile. */
FIRMPROF_INLINE void firmprof_skip_sample(struct firmprof_core *core)
{
    core->schedule.skipped += core->schedule.cells * core->key.cell_ticks;
    core->encoder.news = (core->encoder.news & ~(uint32_t)FIRMPROF_NEWS_LATE) | FIRMPROF_NEWS_CLOCK;
    if (core->schedule.skipped > FIRMPROF_MAX_CELL_TICKS) {
        /* A key tells the time in full. */
        firmprof_packet_close(core);
        core->encoder.until_key = 0;
    }
}

FIRMPROF_IN_COUNTER static void firmprof_spill_listen(struct firmprof_core *core,
                                                      const struct firmprof_registers *registers)
{
    struct firmprof_calls *calls = firmprof_these_calls();
    uint32_t state = calls->state;
    if (!registers) {
        firmprof_spill_finish(core, calls);
        return;
    }
    /* Notes go first: a key among them must not fall between a sample and its cell's end. */
    if (state != FIRMPROF_CALLS_OFF && state != FIRMPROF_CALLS_BUSY) {
        calls->state = FIRMPROF_CALLS_BUSY;
        firmprof_spill_sweep(core, calls);
        calls->state = state;
    }
    calls->spill.sampling = true;
    if (firmprof_switched_away())
        firmprof_skip_sample(core);
    else
        firmprof_record(core, registers);
    calls->spill.sampling = false;
}

FIRMPROF_IN_COUNTER static void firmprof_spill_attach(struct firmprof_core *core,
                                                      struct firmprof_calls *calls)
{
    firmprof_total_clear(&calls->spill.total);
    volatile struct firmprof_spill *spill = &calls->spill;
    spill->size = 0;
    spill->sweep = 0;
    spill->owed = 0;
    spill->turns = 0;
    spill->prompt = false;
    core->listener = firmprof_spill_listen;
    firmprof_calls_begin(calls, firmprof_spill_evict);
}
