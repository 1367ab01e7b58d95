/* A line on standard error for work that takes over a second, if that is a terminal. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <stdio.h>

typedef struct {
    const char *activity; /* "Reading" */
    uint64_t total;
    int64_t due;
    gboolean shown;
} Progress;

/* The second counts from the command's first activity, since several short ones add up. */
Progress progress_start(const char *activity, uint64_t total);

/* Shows nothing if `out` is a terminal too, where the line would overwrite the output. */
Progress progress_start_writing(FILE *out, uint64_t total);

/* For a command that draws the whole screen itself. */
void progress_silence(void);

/* Reads the clock, so call it for every few thousand steps of a tight loop. */
void progress_update(Progress *progress, uint64_t done);

/* Erases the line. */
void progress_clear(Progress *progress);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Progress, progress_clear)
