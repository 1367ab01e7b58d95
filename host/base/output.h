/* Where a command's result goes: standard output, or a file that appears whole or not at all. */
#pragma once

#include <stdio.h>

#include "base/error.h"

typedef struct {
    FILE *file;
    char *name;        /* for messages */
    char *destination; /* with links followed */
    char *temporary;   /* NULL once the file is in place */
    bool replaces;     /* committing will replace a file */
} Output;

/* A NULL path or "-" is standard output. */
Output *output_open(const char *path, GError **error);

/* Continues the file at `path` after its first `size` bytes, dropping the rest. */
Output *output_continue(const char *path, size_t size, GError **error);

/* Checks that every write succeeded, and only then replaces the file. Writing may go on. */
bool output_commit(Output *output, GError **error);

/* Discards what was not committed. */
void output_free(Output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_free)
