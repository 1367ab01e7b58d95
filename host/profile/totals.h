/* A view summed by function, by call and by line. A sample counts once in each sum, however often
 * recursion repeats the function, call or line in its stack. Free each result with g_array_unref.
 */
#pragma once

#include "profile/view.h"

typedef struct {
    FunctionId function;
    RoutineId routine; /* one that holds its code, if that is known */
    Cost self, total;
    uint64_t calls;                   /* exact, from the arcs */
    uint64_t recursive;               /* those of them that it made itself */
    Cost counted_self, counted_total; /* the part that those calls cost */
    bool label;
} FunctionTotal;

/* Every function with samples or calls, and the labels that have self cost. */
GArray *totals_by_function(View *view);

typedef enum {
    GROUP_OBJECT,
    GROUP_LIBRARY,
    GROUP_FILE,
} Grouping;

/* FunctionTotal too: each group is added to the profile as a function of its name. */
GArray *totals_by_group(View *view, Grouping grouping);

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
} Place;

static inline Place frame_place(const Frame *frame)
{
    return (Place){frame->file, frame->line, frame->function};
}

/* The innermost place at a site. */
Place site_place(const Profile *profile, SiteId site);

typedef struct {
    Place place;
    Cost self, total;
} LineTotal;

GArray *totals_by_line(View *view);

typedef struct {
    Place caller, callee; /* the line of the call, and the line that the callee had reached */
    Cost cost;
} EdgeTotal;

/* From stacks, or from sampled edges. */
GArray *totals_by_edge(View *view);

/* Arcs and edges have no task or core, but a focus keeps those that touch its functions. */
bool view_selects_call(const View *view, SiteId caller, SiteId callee);

/* Whether the view counts the arc as calls in the source, and if so from where. */
bool view_counts_arc(const View *view, const Arc *arc, Place *caller);
