/* When to sample. Time is cut into cells whose length is fixed beforehand, and each is sampled at a
 * uniformly random moment and weighs its length. That is unbiased whatever the application does,
 * and however the length follows the link. */
#ifndef FIRMPROF_CORE_SCHEDULE_H
#define FIRMPROF_CORE_SCHEDULE_H

#include "state.h"

/* Differences of times are taken in 32 bits, and an interval can span two cells. */
#define FIRMPROF_MAX_CELL_TICKS (1u << 29)
#define FIRMPROF_MIN_CELL_TICKS 8u

FIRMPROF_INLINE bool firmprof_time_before(uint32_t time, uint32_t other)
{
    return (int32_t)(time - other) < 0;
}

FIRMPROF_INLINE uint32_t firmprof_schedule_now(const struct firmprof_core *core)
{
    return core->schedule.due + (uint32_t)firmprof_timer_late();
}

FIRMPROF_INLINE void firmprof_schedule_advance(struct firmprof_key *key, uint32_t ticks)
{
    key->cell_start[0] += ticks;
    if (FIRMPROF_UNLIKELY(key->cell_start[0] < ticks))
        key->cell_start[1]++;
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

/* Returns the ticks that a sample at `now` stands for. One that was held off stands for every
 * moment that passed meanwhile. */
FIRMPROF_INLINE uint32_t firmprof_schedule_weigh(struct firmprof_core *core, uint32_t now)
{
    struct firmprof_schedule *schedule = &core->schedule;
    uint32_t late = now - schedule->moment, ticks = core->key.cell_ticks;
    if (FIRMPROF_UNLIKELY(late < schedule->latency))
        schedule->latency = late;
    if (FIRMPROF_LIKELY(late <= 2 * schedule->latency + schedule->microsecond))
        return ticks;

    uint32_t cells = 1, next = core->key.cell_start[0] + ticks;
    for (; !firmprof_time_before(now, next + ticks); next += ticks)
        cells++;
    if (!firmprof_time_before(now, next + firmprof_cell_offset(next, ticks, core->key.seed))) {
        cells++;
        next += ticks;
    }
    schedule->late = late;
    schedule->cells = cells;
    core->encoder.news |= FIRMPROF_NEWS_LATE;
    return next - core->key.cell_start[0];
}

/* Picks the moment in the next cell. The sampler ran from `began`. */
FIRMPROF_INLINE void firmprof_schedule_next(struct firmprof_core *core, uint32_t began)
{
    struct firmprof_schedule *schedule = &core->schedule;
    struct firmprof_key *key = &core->key;
    uint32_t ticks = schedule->next_ticks;
    if (FIRMPROF_UNLIKELY(ticks != key->cell_ticks)) {
        key->cell_ticks = ticks;
        core->encoder.news |= FIRMPROF_NEWS_CLOCK;
    }
    uint32_t moment =
        key->cell_start[0] + firmprof_cell_offset(key->cell_start[0], ticks, key->seed);

    uint32_t now = firmprof_schedule_now(core);
    uint32_t busy = now - began + schedule->latency;
    key->busy_ticks += busy;
    if (FIRMPROF_UNLIKELY(firmprof_time_before(moment, now + busy))) {
        /* The application gets as long as the sampler took, so no rate can starve it. Cells that
         * pass meanwhile, as in a semihosting halt, are skipped and not charged to its code. */
        uint32_t pause = 500 * schedule->microsecond;
        uint32_t earliest = now + (busy < pause ? busy : pause) + 2;
        while (!firmprof_time_before(earliest, key->cell_start[0] + ticks)) {
            firmprof_schedule_advance(key, ticks);
            schedule->skipped += ticks;
            core->encoder.news |= FIRMPROF_NEWS_CLOCK;
        }
        moment = key->cell_start[0] + firmprof_cell_offset(key->cell_start[0], ticks, key->seed);
        if (firmprof_time_before(moment, earliest))
            moment = earliest;
    }
    schedule->moment = moment;
    firmprof_schedule_arm(schedule, now);
}

#endif
