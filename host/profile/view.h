/* The samples that the user asked for, and the frames that every report and export shows for
 * them. A View is a snapshot: make a new one when the profile has grown. */
#pragma once

#include "base/error.h"
#include "profile/profile.h"

/* As the user typed them; NULL for the default. */
typedef struct {
    char *task; /* a name or an address */
    char *core;
    char *focus; /* a function on the stack, by name or by a pattern with * and ? */
    char *metric;
} Selection;

typedef struct {
    FunctionId function;
    uint32_t line;
    const char *file;
    SiteId site;  /* 0 for a label, such as [task main] or [sleep] */
    bool inlined; /* into the frame before it */
    bool piece;   /* of the frame before it; never in view_frames, which joins the two */
} Frame;

typedef struct {
    const Frame *at; /* outermost first */
    size_t count;    /* at least 1 */
} Frames;

typedef struct {
    Profile *profile;
    Metric metric;
    bool filtered;
    ContextId *contexts; /* those selected that have samples */
    size_t context_count;

    Cost total;
    Cost by_state[STATE_COUNT];
    Cost walked, complete; /* with callers; with all of them */
    Cost busy;             /* not asleep, waiting or in an idle task */
    Cost own;              /* in the profiler's functions and counting hooks */
    bool several_cores, has_tasks, has_interrupts; /* of the whole profile */

    struct Framer *framer;
    GPtrArray *names; /* by FunctionId; see view_function_name */
    bool *selected;   /* by ContextId */
    bool *focus;      /* by FunctionId; NULL without --focus */
} View;

/* `selection` may be NULL. Fails if it names what the profile does not have. Adds the labels to
 * the profile's functions, so size arrays by FunctionId afterwards. */
View *view_new(Profile *profile, const Selection *selection, GError **error);
void view_free(View *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(View, view_free)

/* Valid until the next call. In order, each where it applies:
 *   [core N], then [task NAME], [interrupt N] or [firmprof], then [waiting], [incomplete: WHY],
 *   the functions with inlined ones expanded, and last [masked], [hidden interrupt] or [sleep]. */
Frames view_frames(View *view, ContextId context);

static inline bool view_selects(const View *view, ContextId context)
{
    return view->selected[context];
}

/* timeline_next, for the view's samples alone. */
static inline bool view_next_sample(const View *view, TimelineReader *reader, Moment *sample)
{
    while (timeline_next(reader, sample))
        if (sample->kind == MOMENT_SAMPLE && view_selects(view, sample->context))
            return true;
    return false;
}

static inline uint64_t view_value(const View *view, const Cost *cost)
{
    return cost_value(cost, view->metric);
}

/* Whether the context is part of view->busy, and of view->own. */
bool view_is_busy(const View *view, ContextId context);
bool view_is_own(const View *view, ContextId context);

/* "nanoseconds", "samples", "cycles", ...; NULL if the profile did not record the metric. */
const char *metric_unit(const Profile *profile, Metric metric);

/* Its name or, without one, its handle. Owned by the profile. */
const char *task_name(Profile *profile, TaskId task);

/* The function's name, with its file if that is needed to tell it from another. */
const char *view_function_name(View *view, FunctionId function);

/* As --focus matches: the whole name, a C++ name without its parameters, or a pattern. */
bool function_matches(const Function *function, const char *pattern);

/* These fail by saying what the input lacks. */
bool view_require_samples(const View *view, GError **error);
bool view_require_stacks(const View *view, GError **error);
