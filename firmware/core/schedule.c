#include "schedule.h"

/* The way into the sampler, the way out and the rearming cannot be timed. Each takes about as long
 * as the shortest latency. */
#define FIRMPROF_UNTIMED_LATENCIES 3u

/* The longest that a slow sample, as in a semihosting halt, puts off the next one. */
#define FIRMPROF_LONGEST_PAUSE_US 500u

FIRMPROF_INLINE bool firmprof_time_before(uint32_t time, uint32_t other)
{
    return (int32_t)(time - other) < 0;
}

/* Arms the timer for the next sample's moment, or as far towards it as the timer reaches. */
FIRMPROF_INLINE void firmprof_schedule_arm(struct firmprof_schedule *schedule, uint32_t now)
{
    uint32_t due = schedule->moment;
    if (FIRMPROF_TIMER_MAX_TICKS < 2 * FIRMPROF_MAX_CELL_TICKS &&
        due - now > FIRMPROF_TIMER_MAX_TICKS)
        due = now + FIRMPROF_TIMER_MAX_TICKS / 2;
    firmprof_timer_arm(due - schedule->due);
    schedule->due = due;
}

/* A sample that was held off stands for every moment that passed meanwhile. */
FIRMPROF_IN_SAMPLER FIRMPROF_COLD static void firmprof_schedule_late(struct firmprof_core *core)
{
    struct firmprof_schedule *schedule = &core->schedule;
    uint32_t now = schedule->began, ticks = core->key.cell_ticks;
    uint32_t cells = 1, next = core->key.cell_start[0] + ticks;
    for (; !firmprof_time_before(now, next + ticks); next += ticks)
        cells++;
    cells += !firmprof_time_before(now, next + firmprof_cell_offset(next, ticks, core->key.seed));
    schedule->cells = cells;
    core->encoder.news |= FIRMPROF_NEWS_LATE;
}

FIRMPROF_INLINE bool firmprof_schedule_begin(struct firmprof_core *core)
{
    struct firmprof_schedule *schedule = &core->schedule;
#ifdef FIRMPROF_TIMER_TURN_TICKS
    /* Nearly a whole turn late reads as early. The margin is for a flag that leads the count. */
    if (FIRMPROF_UNLIKELY(firmprof_timer_fell_due() && firmprof_timer_late() < -4))
        schedule->due += FIRMPROF_TIMER_TURN_TICKS;
#endif
    uint32_t now = firmprof_schedule_now(core);
    if (FIRMPROF_UNLIKELY(firmprof_time_before(now, schedule->moment))) {
        firmprof_schedule_arm(schedule, now);
        return false;
    }
    uint32_t late = now - schedule->moment;
    schedule->began = now;
    schedule->cells = 1;
    if (FIRMPROF_UNLIKELY(late < schedule->latency))
        schedule->latency = late;
    else if (FIRMPROF_UNLIKELY(late > 2 * schedule->latency + schedule->microsecond))
        firmprof_schedule_late(core);
    return true;
}

/* Makes `start` the next cell's, and gives the moment in it. */
FIRMPROF_INLINE uint32_t firmprof_schedule_cell(struct firmprof_key *key, uint32_t start)
{
    if (FIRMPROF_UNLIKELY(start < key->cell_start[0]))
        key->cell_start[1]++;
    key->cell_start[0] = start;
    return start + firmprof_cell_offset(start, key->cell_ticks, key->seed);
}

/* The application gets as long as the sampler took, so that no rate can starve it. Cells that pass
 * meanwhile are skipped, and not charged to its code. */
FIRMPROF_IN_SAMPLER FIRMPROF_COLD static void firmprof_schedule_put_off(struct firmprof_core *core,
                                                                        uint32_t now, uint32_t busy)
{
    struct firmprof_schedule *schedule = &core->schedule;
    uint32_t pause = FIRMPROF_LONGEST_PAUSE_US * schedule->microsecond;
    uint32_t earliest = now + (busy < pause ? busy : pause) + 2;
    uint32_t ticks = core->key.cell_ticks, start = core->key.cell_start[0];
    for (; !firmprof_time_before(earliest, start + ticks); start += ticks) {
        schedule->skipped += ticks;
        core->encoder.news |= FIRMPROF_NEWS_CLOCK;
    }
    uint32_t moment = firmprof_schedule_cell(&core->key, start);
    schedule->moment = firmprof_time_before(moment, earliest) ? earliest : moment;
    firmprof_schedule_arm(schedule, now);
}

FIRMPROF_IN_SAMPLER static void firmprof_schedule_next(struct firmprof_core *core)
{
    struct firmprof_schedule *schedule = &core->schedule;
    struct firmprof_key *key = &core->key;
    uint32_t start = key->cell_start[0] + schedule->cells * key->cell_ticks;
    if (FIRMPROF_RING_FILLS && FIRMPROF_UNLIKELY(schedule->next_ticks != key->cell_ticks)) {
        key->cell_ticks = schedule->next_ticks;
        core->encoder.news |= FIRMPROF_NEWS_CLOCK;
    }

    uint32_t moment = firmprof_schedule_cell(key, start);
    uint32_t now = firmprof_schedule_now(core);
    uint32_t busy = now - schedule->began + FIRMPROF_UNTIMED_LATENCIES * schedule->latency;
    key->busy_ticks += busy;
    schedule->moment = moment;
    if (FIRMPROF_UNLIKELY((int32_t)(moment - now) <= (int32_t)busy + 1))
        firmprof_schedule_put_off(core, now, busy);
    else
        firmprof_schedule_arm(schedule, now);
}
