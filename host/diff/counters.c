/* The results of firmprof_measure and of measured regions, matched by name, event and core. */
#include <math.h>

#include "diff/comparison.h"

typedef struct {
    const char *name, *event; /* the named stacks' copies */
    uint64_t core;
} Key;

typedef struct {
    Estimate sum; /* of the calls that measured it in one run */
    double calls;
    bool unstable, from_timer;
} Reading;

static void add_reading(Reading *reading, const CounterRun *run)
{
    if (run->unavailable || !run->count)
        return;
    /* Only the extremes are known, and no spread between them is wider than this. */
    double value = run->region ? run->mean : (double)run->median;
    double spread = fmax(((double)run->maximum - value) * (value - (double)run->minimum), 0);
    reading->sum.value += value;
    reading->sum.variance += spread / (double)run->count;
    reading->calls++;
    reading->unstable |= run->unstable;
    reading->from_timer |= run->from_timer;
}

static CounterChange compare(const Comparison *comparison, const Key *key, const Reading *readings)
{
    CounterChange row = {key->name, key->event, (uint32_t)key->core, .in_base = true,
                         .in_new = true};
    g_autofree Estimate *runs = g_new0(Estimate, comparison->runs->len);
    for (guint i = 0; i < comparison->runs->len; i++) {
        const Reading *reading = &readings[i];
        double calls = fmax(reading->calls, 1);
        runs[i].value = reading->sum.value / calls;
        runs[i].variance = reading->sum.variance / (calls * calls);
        *(comparison_side(comparison, i) == SIDE_BASE ? &row.in_base : &row.in_new) &=
            reading->calls > 0;
        if (reading->unstable)
            row.doubt = "unstable";
        if (reading->from_timer != readings->from_timer)
            row.doubt = "estimated with a timer in only some runs";
    }
    if (!row.in_base || !row.in_new)
        row.doubt = row.in_base  ? "no reading in NEW"
                    : row.in_new ? "no reading in BASE"
                                 : "unavailable";
    row.change = comparison_pool(comparison, runs);
    return row;
}

void comparison_add_counters(Comparison *comparison)
{
    Profile *named = comparison->named.profile;
    guint count = comparison->runs->len;
    Rows rows = rows_new(sizeof(Key) + count * sizeof(Reading), sizeof(Key));
    for (guint i = 0; i < count; i++) {
        const Profile *profile = comparison_run(comparison, i)->profile;
        for (uint32_t id = 1; id < profile->counter_runs.count; id++) {
            const CounterRun *run = profile_counter_run(profile, id);
            Key *row = rows_ensure(&rows, &(Key){profile_string(named, run->name),
                                                 profile_string(named, run->event), run->core});
            add_reading((Reading *)(row + 1) + i, run);
        }
    }
    for (uint32_t id = 1; id < rows.count; id++) {
        const Key *key = rows_at(&rows, id);
        CounterChange row = compare(comparison, key, (const Reading *)(key + 1));
        g_array_append_val(comparison->counters, row);
    }
    rows_clear(&rows);
}
