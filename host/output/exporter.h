/* Each file NAME.c in output/formats/ defines `const Exporter exporter_NAME`, which is
 * `export --format NAME`. */
#pragma once

#include <stdio.h>

#include "output/source_files.h"
#include "profile/view.h"

typedef struct {
    const char *title;    /* the input's name */
    int width, font_size; /* of a flame graph, in pixels; 0 for the default */
    SourceFiles *sources; /* NULL leaves source text out of a page */
} ExportOptions;

typedef struct {
    const char *name;
    bool binary; /* never sent to a terminal */
    bool needs_timeline;
    /* Need not check its writes: the caller does. */
    bool (*write)(View *view, const ExportOptions *options, FILE *out, GError **error);
} Exporter;

/* The error lists the formats. */
const Exporter *exporter_find(const char *name, GError **error);

/* "callgrind, folded, ...". */
char *exporter_names(void);

/* Writes to `path`, whole or not at all, or to standard output if that is NULL. */
bool exporter_run(const Exporter *exporter, View *view, const ExportOptions *options,
                  const char *path, GError **error);
