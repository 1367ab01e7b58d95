/* Two builds side by side: the whole, each function and each counter run. */
#pragma once

#include "diff/names.h"
#include "output/words.h"

typedef enum {
    SIDE_BASE,
    SIDE_NEW,
    SIDE_COUNT
} Side;

typedef struct {
    Estimate base, new;
} Change;

typedef struct {
    FunctionId id; /* among the named stacks */
    const char *name;
    Change self, total;
    double margin;    /* of the difference in self cost; all functions' margins hold together */
    bool significant; /* that difference exceeds it */
} FunctionChange;

typedef struct {
    const char *name, *event;
    uint32_t core;
    Change change;
    bool in_base, in_new; /* every run of that side has a reading */
    const char *doubt;    /* why the two cannot be compared, or NULL */
} CounterChange;

typedef struct {
    GPtrArray *runs; /* DiffRun: those of BASE, then those of NEW */
    guint base_count;
    double drift; /* between runs, relative, as the user stated it */

    Basis basis;
    bool sampled; /* false if there are only counter runs to compare */
    NamedStacks named;
    Change busy;
    GArray *functions; /* FunctionChange, the largest change first */
    GArray *counters;  /* CounterChange */

    GPtrArray *doubts;     /* texts: why no gate may pass */
    const char *unmatched; /* why the runs may stand for different amounts of work, or NULL */
    GPtrArray *notes;      /* texts */
} Comparison;

/* Shares `runs`. Fails if they are not weighed in one unit. */
Comparison *comparison_new(GPtrArray *runs, guint base_count, double drift, GError **error);
void comparison_free(Comparison *comparison);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Comparison, comparison_free)

static inline DiffRun *comparison_run(const Comparison *comparison, guint index)
{
    return comparison->runs->pdata[index];
}

static inline Side comparison_side(const Comparison *comparison, guint run)
{
    return run < comparison->base_count ? SIDE_BASE : SIDE_NEW;
}

/* From one estimate for each run. */
Change comparison_pool(const Comparison *comparison, const Estimate *runs);

/* From one sum of samples for each run. */
Change comparison_cost(const Comparison *comparison, const Cost *parts);

/* One side's mean cost in exactly this stack. */
double comparison_stack_cost(const Comparison *comparison, Side side, StackId stack);

/* "busy time for each iteration". Owned by the comparison. */
const char *comparison_subject(const Comparison *comparison);

/* A cost in the compared unit. */
Words comparison_words(const Comparison *comparison, double cost);

/* Fills comparison->counters. */
void comparison_add_counters(Comparison *comparison);
