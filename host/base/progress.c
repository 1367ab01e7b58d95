#include "base/progress.h"

#include <unistd.h>

#define INTERVAL (G_USEC_PER_SEC / 10)
#define NEVER INT64_MAX

static int64_t quiet_until;

Progress progress_start(const char *activity, uint64_t total)
{
    int64_t now = g_get_monotonic_time();
    if (!quiet_until)
        quiet_until = isatty(STDERR_FILENO) ? now + G_USEC_PER_SEC : NEVER;
    return (Progress){activity, MAX(total, 1), MAX(quiet_until, now + INTERVAL), FALSE};
}

Progress progress_start_writing(FILE *out, uint64_t total)
{
    return isatty(fileno(out)) ? (Progress){.due = NEVER} : progress_start("Writing", total);
}

void progress_silence(void)
{
    quiet_until = NEVER;
}

void progress_update(Progress *progress, uint64_t done)
{
    if (progress->due == NEVER || g_get_monotonic_time() < progress->due)
        return;
    progress->due = g_get_monotonic_time() + INTERVAL;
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
