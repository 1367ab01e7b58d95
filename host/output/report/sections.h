/* What the report's sections share. */
#pragma once

#include "output/grid.h"
#include "output/report/report.h"
#include "profile/totals.h"

typedef enum {
    SORT_SELF,
    SORT_TOTAL,
    SORT_CALLS,
    SORT_NAME,
} SortKey;

typedef struct {
    View *view;
    const ReportOptions *options;
    FILE *out;
    GArray *sorts; /* SortKey; at least one */
    bool grouped;
    Grouping grouping;
    bool has_calls;
    GArray *functions; /* FunctionTotal; see report_functions */
} Report;

void report_split(Report *report);
void report_function_tables(Report *report);
void report_tree(Report *report);
void report_lines(Report *report);
void report_callers(Report *report);
void report_counters(Report *report);
void report_edges(Report *report);

/* totals_by_function, made once, in no set order. */
GArray *report_functions(Report *report);
void report_sort(const Report *report, GArray *totals, SortKey key);

/* The name, with its file where that tells it from another. */
const char *report_name(Report *report, FunctionId function);

/* How many of `count` rows --limit lets through. */
guint report_rows(const Report *report, guint count);

/* Prints a titled table, and says how many rows were left out. */
void report_table(const Report *report, const char *title, const Grid *grid, guint left_out);

/* The cells for one cost: its share with the margin, or what --counts and --percent ask for. */
void report_share(const Report *report, Grid *grid, const char *title, const Cost *cost);

/* A cell for its absolute value, unless those options are given. */
void report_amount(const Report *report, Grid *grid, const Cost *cost);

/* For sorting the larger first. */
static inline int descending(uint64_t a, uint64_t b)
{
    return (a < b) - (a > b);
}
