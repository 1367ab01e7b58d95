/* A view summed by function, by call and by line. A sample counts once in each sum, however often
 * recursion repeats the function, call or line in its stack. Free each result with g_array_unref.
 */
#pragma once

#include "profile/view.h"

typedef struct {
    FunctionId function;
    RoutineId routine; /* one that holds its code, if that is known */
    Cost self, total;
    uint64_t calls; /* exact, from the arcs */
    bool label;
} FunctionTotal;

/* Every function with samples or calls, and the labels that have self cost. */
GArray *totals_by_function(View *view);

typedef struct {
    FunctionId caller, callee; /* the caller is 0 for calls from nobody known */
    Cost cost;                 /* from stacks, or from sampled edges */
    uint64_t calls;
} CallTotal;

GArray *totals_by_call(View *view);

typedef struct {
    const char *file;
    uint32_t line;
    FunctionId function;
    Cost self, total;
} LineTotal;

GArray *totals_by_line(View *view);

typedef struct {
    SiteId caller, callee;
    Cost cost;
} EdgeTotal;

/* Pairs of physical frames, from stacks or from sampled edges. */
GArray *totals_by_edge(View *view);
