/* The source text that a profile refers to, found on this machine. */
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/lines.h"

typedef struct {
    Lines *lines; /* NULL if it could not be read */
    char *remark; /* why not, or why the lines may have moved; else NULL */
} SourceFile;

typedef struct SourceFiles SourceFiles;

/* `maps` is NULL or a list of OLD=NEW. A file saved after `input` gets a remark. */
SourceFiles *source_files_new(char *const *maps, const char *input, GError **error);
void source_files_free(SourceFiles *sources);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceFiles, source_files_free)

/* Never NULL. A profile may come from anyone, so only regular files with the name of a source file
 * are read, whatever links lead to them. */
const SourceFile *source_files_get(SourceFiles *sources, const char *path);

/* Line `number`, printable and with tabs expanded, or NULL if there is none. Free with g_free. */
char *source_file_line(const SourceFile *file, uint64_t number);

/* The number of the line that closes a function, given its first line and any later one. */
uint64_t source_file_function_end(const SourceFile *file, uint64_t first, uint64_t later);
