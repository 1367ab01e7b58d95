/* A text file as people save it, turned into clean lines. */
#pragma once

#include <glib.h>

typedef struct {
    char **at; /* at[i] is line i + 1 of the file, and at[count] is NULL */
    size_t count;
    char *storage;
} Lines;

/* The lines are valid UTF-8 without byte-order mark, terminal escape sequences, line ends,
 * no-break spaces or trailing spaces. Blank lines stay. The bytes are UTF-8, or UTF-16 with a
 * byte-order mark. */
Lines *lines_decode(const void *bytes, size_t size);
void lines_free(Lines *lines);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lines, lines_free)
