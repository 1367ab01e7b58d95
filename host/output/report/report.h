/* The report for a terminal. */
#pragma once

#include <stdio.h>

#include "profile/view.h"

typedef enum {
    SECTION_SPLIT,
    SECTION_FUNCTIONS,
    SECTION_TREE,
    SECTION_LINES,
    SECTION_CALLERS,
    SECTION_COUNTERS,
    SECTION_COUNT
} ReportSection;

/* As the user gave them; start from REPORT_DEFAULTS. */
typedef struct {
    const char *title;
    gboolean sections[SECTION_COUNT]; /* with none, every section that the profile has data for */
    gboolean edges;                   /* caller and callee lines, and nothing else */
    char **sorts;                     /* each one key, or several with commas between */
    char *group;
    gboolean counts, percent, objects;
    int limit;          /* rows in a table; 0 for all */
    double min_percent; /* of a branch of the call tree */
} ReportOptions;

#define AUTOMATIC_PERCENT (-G_MAXDOUBLE)
#define REPORT_DEFAULTS ((ReportOptions){.limit = 30, .min_percent = AUTOMATIC_PERCENT})

/* Writes nothing if it fails. */
bool report_write(View *view, const ReportOptions *options, FILE *out, GError **error);
