#include "input/gdb/pace.h"

#include <math.h>

#define HIGHEST_RATE 100000
#define GENTLE_RUN_PER_PAUSE 4
#define MOST_SHARERS 64

bool pace_configure(Pace *pace, const Capture *capture, double usual_rate, GError **error)
{
    double rate = usual_rate;
    if (!settings_number(capture->settings, "rate", 0.001, HIGHEST_RATE, &rate, error))
        return false;
    *pace = (Pace){G_USEC_PER_SEC / rate, .gentle = !settings_text(capture->settings, "rate")};
    return true;
}

void pace_begin(Pace *pace, const Capture *capture)
{
    capture->profile->facts.timed = true;
    pace->origin = capture->profile->facts.duration;
    pace->began = pace->resumed = g_get_monotonic_time();
    pace->usual = pace->period;
    pace->due = pace->began + (int64_t)(pace->period * g_random_double_range(0.5, 1.5));
}

bool pace_wait(Pace *pace)
{
    int64_t left = pace->due - g_get_monotonic_time();
    if (left > 0)
        g_usleep((gulong)MIN(left, SOURCE_STEP_MS * 1000L));
    return left <= SOURCE_STEP_MS * 1000L;
}

/* The next looks share what a gap was over or short, so weights stay even and add up to the time
 * that the target ran. Fewer share it at first, since a run may be short. */
void pace_pause(Pace *pace)
{
    pace->paused = g_get_monotonic_time();
    pace->looks++;
    pace->owed += (double)(pace->paused - pace->resumed);
    double sharers = MIN(4 + (double)pace->looks / 16, MOST_SHARERS);
    pace->weight = MAX(pace->usual + (pace->owed - pace->usual) / sharers, 1);
    pace->owed -= pace->weight;
}

/* The gap follows the mean pause, not the last, which depends on where the target was. It is never
 * less than half a period, or the target would hardly run between halts. */
int64_t pace_resume(Pace *pace)
{
    pace->resumed = g_get_monotonic_time();
    int64_t pause = pace->resumed - pace->paused;
    pace->pause_time += (double)pause;
    double mean_pause = pace->pause_time / (double)pace->looks;
    double least = pace->gentle ? GENTLE_RUN_PER_PAUSE * mean_pause : pace->period / 2;
    double gap = pace->usual = MAX(pace->period - mean_pause, least);
    pace->due = pace->resumed + (int64_t)(gap * g_random_double_range(0.5, 1.5));
    if (pace->never_halts) {
        pace->usual += mean_pause;
        pace->owed += (double)pause;
    }
    return pause;
}

Moment pace_moment(const Pace *pace)
{
    return (Moment){.time = pace->origin + 1000 * (uint64_t)(pace->resumed - pace->began),
                    .weight = (uint64_t)(1000 * pace->weight)};
}

double pace_rate(const Pace *pace)
{
    double rate =
        (double)pace->looks * G_USEC_PER_SEC / (double)MAX(pace->resumed - pace->began, 1);
    return rate < 10 ? rate : round(rate);
}
