/* The results of firmprof_measure and of measured regions. */
#include "output/report/sections.h"

static Words reading(const CounterRun *run, uint64_t value)
{
    return run->unavailable ? (Words){"-"} : words_count(value);
}

void report_counters(Report *report)
{
    const Profile *profile = report->view->profile;
    bool cores = false;
    for (uint32_t id = 1; id < profile->counter_runs.count; id++)
        cores |= profile_counter_run(profile, id)->core != 0;

    g_autoptr(Grid) grid = grid_new();
    for (uint32_t id = 1; id < profile->counter_runs.count; id++) {
        const CounterRun *run = profile_counter_run(profile, id);
        Words mean = {"-"};
        if (!run->unavailable)
            g_snprintf(mean.text, sizeof mean.text, "%.1f", run->mean);
        if (cores)
            grid_cell(grid, "Core", words_count(run->core));
        grid_cell(grid, "Runs", words_count(run->count));
        grid_cell(grid, "Minimum", reading(run, run->minimum));
        grid_cell(grid, "Median", run->region ? (Words){"-"} : reading(run, run->median));
        grid_cell(grid, "Mean", mean);
        grid_cell(grid, "Maximum", reading(run, run->maximum));
        grid_text(grid, "Name and event", "%s%s%s%s%s%s", run->name, *run->name ? ": " : "",
                  run->event, run->unavailable ? " (unavailable)" : "",
                  run->unstable ? " (unstable)" : "",
                  run->from_timer ? " (estimated with a timer)" : "");
    }
    report_table(report, "Counters", grid, 0);
}
