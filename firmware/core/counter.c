/* Counters by hand, and regions. Starting, stopping and resetting are kept in software, since the
 * hardware's counter may have other users. */

#include "counter_clock.h"

#define FIRMPROF_REGION_OVERHEAD_PAIRS 4

enum firmprof_counter_step {
    FIRMPROF_STEP_START = 1,
    FIRMPROF_STEP_STOP = 2,
    FIRMPROF_STEP_RESET = 4
};

/* Adds what has been counted since the last look. */
FIRMPROF_INLINE int firmprof_counter_look(struct firmprof_counter *counter)
{
    if (counter->from_timer && counter->clock_run != firmprof_clock_run())
        return FIRMPROF_ERROR_UNAVAILABLE;
    uint64_t now = firmprof_slot_or_clock_total(counter->slot);
    uint64_t gained = now - counter->seen;
    if (counter->running)
        counter->count += counter->from_timer ? firmprof_clock_cycles(gained) : gained;
    counter->seen = now;
    return FIRMPROF_OK;
}

/* The timer is held only while the counter runs, so that sampling can start in between. */
FIRMPROF_INLINE int firmprof_counter_change(struct firmprof_counter *counter, unsigned steps)
{
    if (!counter->configured || counter->core != firmprof_core_number())
        return FIRMPROF_ERROR_UNAVAILABLE;
    if (steps & FIRMPROF_STEP_START && !counter->running && counter->from_timer) {
        counter->clock_run = firmprof_clock_claim();
        if (!counter->clock_run)
            return FIRMPROF_ERROR_UNAVAILABLE;
    }
    int error = FIRMPROF_OK;
    if (counter->running || steps & FIRMPROF_STEP_START)
        error = firmprof_counter_look(counter);
    if (steps & FIRMPROF_STEP_STOP && counter->running && counter->from_timer)
        firmprof_clock_release(counter->core, counter->clock_run);
    if (steps & (FIRMPROF_STEP_START | FIRMPROF_STEP_STOP))
        counter->running = steps & FIRMPROF_STEP_START;
    if (steps & FIRMPROF_STEP_RESET)
        counter->count = 0;
    return error;
}

FIRMPROF_IN_TEXT("counter")
static int firmprof_counter_step(struct firmprof_counter *counter, unsigned steps)
{
    if (!counter)
        return FIRMPROF_ERROR_ARGUMENT;
    uint32_t mask = firmprof_arch_mask();
    int error = firmprof_counter_change(counter, steps);
    firmprof_arch_unmask(mask);
    return error;
}

FIRMPROF_IN_TEXT("counter") unsigned firmprof_counter_core(void)
{
    return firmprof_core_number();
}

FIRMPROF_IN_TEXT("counter") int firmprof_counter_start(struct firmprof_counter *counter)
{
    return firmprof_counter_step(counter, FIRMPROF_STEP_START);
}

FIRMPROF_IN_TEXT("counter") int firmprof_counter_stop(struct firmprof_counter *counter)
{
    return firmprof_counter_step(counter, FIRMPROF_STEP_STOP);
}

FIRMPROF_IN_TEXT("counter") int firmprof_counter_reset(struct firmprof_counter *counter)
{
    return firmprof_counter_step(counter, FIRMPROF_STEP_RESET);
}

FIRMPROF_IN_TEXT("counter")
int firmprof_counter_read(struct firmprof_counter *counter, uint64_t *count)
{
    uint32_t mask = firmprof_arch_mask();
    int error = count ? firmprof_counter_step(counter, 0) : FIRMPROF_ERROR_ARGUMENT;
    if (!error)
        *count = counter->count;
    firmprof_arch_unmask(mask);
    return error;
}

FIRMPROF_IN_TEXT("counter") bool firmprof_counter_overflow(struct firmprof_counter *counter)
{
    uint64_t count = 0;
    firmprof_counter_read(counter, &count);
    return count > UINT32_MAX;
}

FIRMPROF_IN_TEXT("counter") int firmprof_counter_release(struct firmprof_counter *counter)
{
    if (!counter)
        return FIRMPROF_ERROR_ARGUMENT;
    uint32_t mask = firmprof_arch_mask();
    firmprof_counter_stop(counter);
    if (counter->configured && !counter->from_timer)
        firmprof_slot_release(counter->core, counter->slot);
    counter->configured = counter->running = false;
    firmprof_arch_unmask(mask);
    return FIRMPROF_OK;
}

FIRMPROF_IN_TEXT("counter")
int firmprof_counter_configure(struct firmprof_counter *counter, const char *event, uint32_t filter)
{
    if (!counter || !event)
        return FIRMPROF_ERROR_ARGUMENT;
    firmprof_counter_release(counter);
    struct firmprof_event found;
    if (firmprof_event_next(&event, &found) != 1 || *event)
        return FIRMPROF_ERROR_EVENT;
    if (filter && !FIRMPROF_SLOTS_FILTER)
        return FIRMPROF_ERROR_UNAVAILABLE;

    uint32_t mask = firmprof_arch_mask();
    int slot = firmprof_slot_claim(found.code, filter, FIRMPROF_LASTING_SLOTS);
    counter->count = 0;
    counter->core = (uint8_t)firmprof_core_number();
    counter->slot = (uint8_t)(slot < 0 ? FIRMPROF_TIMER_SLOT : slot);
    counter->from_timer = slot < 0 && found.code == FIRMPROF_CODE_CYCLES && !filter;
    counter->configured = slot >= 0 || counter->from_timer;
    firmprof_arch_unmask(mask);
    return counter->configured ? FIRMPROF_OK : FIRMPROF_ERROR_UNAVAILABLE;
}

FIRMPROF_INLINE const char *firmprof_region_event(const struct firmprof_measured_region *region)
{
    return region->event ? region->event : firmprof_event_texts;
}

/* The overhead is the least that an empty pair measures. */
FIRMPROF_IN_TEXT("region")
static void firmprof_region_prepare(struct firmprof_measured_region *region)
{
    region->error = firmprof_counter_configure(&region->counter, firmprof_region_event(region), 0);
    region->overhead = region->count = 0;
    for (unsigned pair = 0; !region->error && pair < FIRMPROF_REGION_OVERHEAD_PAIRS; pair++) {
        firmprof_region_begin(region);
        firmprof_region_end(region);
    }
    region->overhead = (uint32_t)region->minimum;
    region->count = 0;
}

FIRMPROF_IN_TEXT("region") int firmprof_region_begin(struct firmprof_measured_region *region)
{
    if (!region)
        return FIRMPROF_ERROR_ARGUMENT;
    uint32_t mask = firmprof_arch_mask();
    if (!region->counter.configured && !region->error)
        firmprof_region_prepare(region);
    int error = region->error;
    if (!error && region->counter.core != firmprof_core_number())
        error = FIRMPROF_ERROR_UNAVAILABLE;
    if (!error && !region->depth++)
        error = firmprof_counter_step(&region->counter, FIRMPROF_STEP_START | FIRMPROF_STEP_RESET);
    firmprof_arch_unmask(mask);
    return error;
}

FIRMPROF_INLINE void firmprof_region_add(struct firmprof_measured_region *region)
{
    uint64_t count = region->counter.count;
    count = count > region->overhead ? count - region->overhead : 0;
    if (!region->count)
        region->minimum = region->maximum = count, region->total = 0;
    if (count < region->minimum)
        region->minimum = count;
    if (count > region->maximum)
        region->maximum = count;
    if (region->count < UINT32_MAX) {
        region->count++;
        region->total += count;
    }
}

FIRMPROF_IN_TEXT("region") int firmprof_region_end(struct firmprof_measured_region *region)
{
    if (!region)
        return FIRMPROF_ERROR_ARGUMENT;
    uint32_t mask = firmprof_arch_mask();
    int error = region->error                                    ? region->error
                : !region->depth                                 ? FIRMPROF_ERROR_NOT_RUNNING
                : region->counter.core != firmprof_core_number() ? FIRMPROF_ERROR_UNAVAILABLE
                                                                 : FIRMPROF_OK;
    if (!error && !--region->depth) {
        error = region->counter.running ? firmprof_counter_stop(&region->counter)
                                        : FIRMPROF_ERROR_UNAVAILABLE;
        if (!error)
            firmprof_region_add(region);
    }
    firmprof_arch_unmask(mask);
    return error;
}

FIRMPROF_IN_TEXT("region_report")
int firmprof_region_report(struct firmprof_measured_region *region, firmprof_callback *callback,
                           void *context)
{
    if (!region || !callback)
        return FIRMPROF_ERROR_ARGUMENT;
    struct firmprof_result result;
    firmprof_result_begin(&result, region->name);
    result.region = true;
    const char *event = firmprof_region_event(region);
    if (firmprof_event_next(&event, &result.event) != 1)
        return FIRMPROF_ERROR_EVENT;

    uint32_t mask = firmprof_arch_mask();
    if (region->count) {
        result.status = FIRMPROF_COUNTED;
        result.from_timer = region->counter.from_timer;
        result.count = region->count;
        result.minimum = region->minimum;
        result.maximum = region->maximum;
        result.total = region->total;
    }
    firmprof_arch_unmask(mask);
    result.mean = result.count ? firmprof_divide(result.total, result.count) : 0;
    return callback(context, &result);
}

FIRMPROF_IN_TEXT("region") void firmprof_region_reset(struct firmprof_measured_region *region)
{
    if (!region)
        return;
    uint32_t mask = firmprof_arch_mask();
    firmprof_counter_release(&region->counter);
    region->count = region->depth = 0;
    region->error = FIRMPROF_OK;
    firmprof_arch_unmask(mask);
}
