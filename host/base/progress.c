#include "base/progress.h"

#include <stdio.h>
#include <unistd.h>

Progress progress_start(const char *activity, uint64_t total)
{
    int64_t due = isatty(STDERR_FILENO) ? g_get_monotonic_time() + G_USEC_PER_SEC : INT64_MAX;
    return (Progress){activity, MAX(total, 1), due, FALSE};
}

void progress_update(Progress *progress, uint64_t done)
{
    if (progress->due == INT64_MAX || g_get_monotonic_time() < progress->due)
        return;
    progress->due = g_get_monotonic_time() + G_USEC_PER_SEC / 10;
    progress->shown = TRUE;
    fprintf(stderr, "%s %.0f%%\x1B[K\r", progress->activity,
            100 * (double)done / (double)progress->total);
}

void progress_clear(Progress *progress)
{
    if (progress->shown)
        fputs("\x1B[K", stderr);
    progress->shown = FALSE;
}
