/* Where a command's result goes: standard output, or a file that appears whole or not at all. */
#pragma once

#include <stdio.h>

#include "base/error.h"

typedef struct {
    FILE *file;
    char *path, *temporary;
} Output;

/* A NULL path or "-" is standard output. */
Output *output_open(const char *path, GError **error);

/* Checks that every write succeeded, and only then replaces the file. */
bool output_commit(Output *output, GError **error);

/* Discards what was not committed. */
void output_free(Output *output);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Output, output_free)
