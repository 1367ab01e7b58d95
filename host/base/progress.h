/* A line on standard error for work that takes over a second, if that is a terminal. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    const char *activity; /* "Reading" */
    uint64_t total;
    int64_t due;
    gboolean shown;
} Progress;

Progress progress_start(const char *activity, uint64_t total);

/* Reads the clock, so call it for every few thousand steps of a tight loop. */
void progress_update(Progress *progress, uint64_t done);

/* Erases the line. */
void progress_clear(Progress *progress);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Progress, progress_clear)
