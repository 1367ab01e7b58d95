/* Rockbox's profiler interface. Its names have no prefix, so it is compiled apart from firmprof.c.
 */
#include "include/profile.h"

#include "../contract/base.h"

#ifndef FIRMPROF_ROCKBOX_RATE
#define FIRMPROF_ROCKBOX_RATE 1000
#endif

/* Tasks as the counter sees them. */
enum {
    PROFILED = 1,
    OTHER = 2
};

#define UNKNOWN_THREAD (-1)

static int running_thread = UNKNOWN_THREAD, profiled_thread = UNKNOWN_THREAD;

FIRMPROF_FUNCTION void profstart(int current_thread)
{
    if (firmprof_count_task(PROFILED) != FIRMPROF_OK)
        return;
    profiled_thread = current_thread;
    bool elsewhere = running_thread != UNKNOWN_THREAD && running_thread != current_thread;
    firmprof_task_switched(elsewhere ? OTHER : PROFILED);
    firmprof_start(FIRMPROF_ROCKBOX_RATE);
}

/* Weak, since Rockbox's scheduler has its own. */
FIRMPROF_FUNCTION __attribute__((weak)) void profile_thread(void)
{
    profstart(running_thread);
}

FIRMPROF_FUNCTION void profstop(void)
{
    firmprof_stop();
    firmprof_count_task(0);
}

FIRMPROF_FUNCTION void profile_thread_stopped(int current_thread)
{
    /* A thread that began profiling before any switch is named by the first. */
    if (running_thread == UNKNOWN_THREAD && profiled_thread == UNKNOWN_THREAD)
        profiled_thread = current_thread;
    firmprof_task_switched(OTHER);
}

FIRMPROF_FUNCTION void profile_thread_started(int current_thread)
{
    running_thread = current_thread;
    firmprof_task_switched(current_thread == profiled_thread ? PROFILED : OTHER);
}
