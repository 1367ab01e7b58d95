/* Which source lines show a function's cost: what annotate prints and a page embeds. */
#pragma once

#include "output/source_files.h"
#include "profile/totals.h"

/* A function's part of one file. */
typedef struct {
    FunctionId function;
    const char *path;
    const SourceFile *file; /* NULL without sources */
    const char *remark;     /* what to say of the file, or NULL */
    GArray *rows;           /* LineTotal, by line; those without cost are there for their text */
} Listing;

/* Listing, by function and then file. `sources` may be NULL, and so may `wanted`, which chooses by
 * FunctionId. Stretches without cost are left out of a function of over `whole_lines` lines. */
GArray *listings_new(View *view, SourceFiles *sources, const bool *wanted, uint32_t whole_lines);
