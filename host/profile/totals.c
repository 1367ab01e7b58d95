#include "profile/totals.h"

#include "base/progress.h"

/* Rows of sums, and for each the last context that added to it. */
typedef struct {
    Rows rows;
    GArray *stamps;
} Sums;

#define SUMS_KEYED_BEFORE(Type, field)                                                             \
    ((Sums){rows_new(sizeof(Type), offsetof(Type, field)),                                         \
            g_array_new(FALSE, TRUE, sizeof(ContextId))})

/* The key's row, or NULL if this context has had it already. */
static void *sums_once(Sums *sums, const void *key, ContextId context)
{
    uint32_t id = rows_intern(&sums->rows, key);
    if (id >= sums->stamps->len)
        g_array_set_size(sums->stamps, sums->rows.capacity);
    ContextId *stamp = &g_array_index(sums->stamps, ContextId, id);
    if (*stamp == context)
        return NULL;
    *stamp = context;
    return rows_at(&sums->rows, id);
}

static GArray *sums_finish(Sums *sums)
{
    GArray *array = g_array_new(FALSE, FALSE, sums->rows.row_size);
    g_array_append_vals(array, rows_at(&sums->rows, 1), sums->rows.count - 1);
    rows_clear(&sums->rows);
    g_array_unref(sums->stamps);
    return array;
}

typedef void (*Adder)(void *sums, Frames frames, ContextId context, const Cost *cost);

static void add_samples(View *view, Adder add, void *sums)
{
    g_auto(Progress) progress = progress_start("Adding up", view->context_count);
    for (size_t i = 0; i < view->context_count; i++) {
        ContextId id = view->contexts[i];
        add(sums, view_frames(view, id), id, &profile_tally(view->profile, id)->cost);
        progress_update(&progress, i);
    }
}

static Place position_place(const Position *position)
{
    return (Place){position->file, position->line, position->function};
}

Place site_place(const Profile *profile, SiteId site)
{
    return position_place(profile_position(profile, profile_site(profile, site)->position));
}

static Place view_calling_place(const View *view, SiteId site)
{
    /* A histogram counts inlined code for the function that holds it, so its calls do too. */
    const Profile *profile = view->profile;
    return position_place(profile->buckets.count > 1 || !profile->total.count
                              ? profile_site_position(profile, site)
                              : profile_position(profile, profile_site(profile, site)->position));
}

bool view_selects_call(const View *view, SiteId caller, SiteId callee)
{
    return !view->focus || view->focus[view_calling_place(view, caller).function] ||
           view->focus[profile_site_function(view->profile, callee)];
}

bool view_counts_arc(const View *view, const Arc *arc, Place *caller)
{
    const Profile *profile = view->profile;
    *caller = view_calling_place(view, arc->caller);
    if (routine_is_piece(profile_routine(profile, profile_site(profile, arc->callee)->routine))) {
        /* The function's own entry has counted this call already, unless that was inlined. */
        PositionId inlined_at =
            profile_position(profile, profile_site(profile, arc->caller)->position)->outer;
        if (!inlined_at || !profile_enters_piece(profile, arc->caller, arc->callee))
            return false;
        if (caller->function == profile_site_function(profile, arc->callee))
            *caller = position_place(profile_position(profile, inlined_at));
    }
    return !view->focus || view->focus[caller->function] ||
           view->focus[profile_site_function(profile, arc->callee)];
}

typedef struct {
    FunctionTotal total;
    SiteId site;
    ContextId stamp, out_of_line_stamp;
} FunctionSum;

static void add_functions(void *data, Frames frames, ContextId context, const Cost *cost)
{
    FunctionSum *sums = data;
    for (const Frame *frame = frames.at; frame < frames.at + frames.count; frame++) {
        FunctionSum *sum = &sums[frame->function];
        if (!frame->inlined && sum->out_of_line_stamp != context) {
            sum->out_of_line_stamp = context;
            cost_add(&sum->total.counted_total, cost);
        }
        if (sum->stamp == context)
            continue;
        sum->stamp = context;
        cost_add(&sum->total.total, cost);
        if (!sum->site || !frame->inlined)
            sum->site = frame->site;
    }
    const Frame *leaf = &frames.at[frames.count - 1];
    cost_add(&sums[leaf->function].total.self, cost);
    if (!leaf->inlined)
        cost_add(&sums[leaf->function].total.counted_self, cost);
}

/* -finstrument-functions counts a function's inlined copies too, and -pg does not. */
static bool counts_inlined_calls(const Profile *profile)
{
    for (FunctionId id = 1; id < profile->functions.count; id++)
        if (g_str_has_prefix(profile_function(profile, id)->name, "__cyg_profile_func_"))
            return true;
    return false;
}

GArray *totals_by_function(View *view)
{
    const Profile *profile = view->profile;
    g_autofree FunctionSum *sums = g_new0(FunctionSum, profile->functions.count);
    add_samples(view, add_functions, sums);
    for (uint32_t id = 1; id < profile->arcs.count; id++) {
        const Arc *arc = profile_arc(profile, id);
        Place caller;
        if (!view_counts_arc(view, arc, &caller))
            continue;
        FunctionId callee = profile_site_function(profile, arc->callee);
        FunctionSum *sum = &sums[callee];
        sum->total.calls += arc->calls;
        if (profile_site_function(profile, arc->caller) == callee)
            sum->total.recursive += arc->calls;
        sum->site = arc->callee;
    }

    GArray *totals = g_array_new(FALSE, FALSE, sizeof(FunctionTotal));
    bool all_counted = counts_inlined_calls(profile);
    for (FunctionId id = 1; id < profile->functions.count; id++) {
        FunctionTotal *total = &sums[id].total;
        total->function = id;
        total->routine = profile_site(profile, sums[id].site)->routine;
        total->label = !sums[id].site;
        if (all_counted) {
            total->counted_self = total->self;
            total->counted_total = total->total;
        }
        if (!total->label || total->self.count)
            g_array_append_val(totals, *total);
    }
    return totals;
}

typedef struct {
    Sums sums;
    Profile *profile;
    Grouping grouping;
    Rows groups; /* of each site and function */
} GroupSums;

static FunctionId group_of(GroupSums *all, SiteId site, FunctionId function)
{
    uint32_t *row = rows_ensure(&all->groups, (uint32_t[]){site, function});
    if (!row[2]) {
        Profile *profile = all->profile;
        const Routine *routine = profile_routine(profile, profile_site(profile, site)->routine);
        const char *names[] = {routine->object, routine->library,
                               profile_function(profile, function)->file};
        const char *const missing[] = {"[unknown object]", "[no library]", "[unknown file]"};
        const char *name = names[all->grouping] ? names[all->grouping] : missing[all->grouping];
        g_autofree char *member = all->grouping == GROUP_OBJECT && routine->library
                                      ? g_strdup_printf("%s(%s)", routine->library, name)
                                      : NULL;
        row[2] = profile_add_function(profile, (Function){.name = member ? member : name});
    }
    return row[2];
}

static void add_groups(void *data, Frames frames, ContextId context, const Cost *cost)
{
    GroupSums *all = data;
    for (size_t i = 0; i < frames.count; i++) {
        const Frame *frame = &frames.at[i];
        bool leaf = i + 1 == frames.count;
        if (!frame->site && !leaf)
            continue;
        FunctionId group =
            frame->site ? group_of(all, frame->site, frame->function) : frame->function;
        FunctionTotal *total = sums_once(&all->sums, &group, context);
        if (total)
            cost_add(&total->total, cost);
        if (leaf)
            cost_add(&((FunctionTotal *)rows_ensure(&all->sums.rows, &group))->self, cost);
    }
}

GArray *totals_by_group(View *view, Grouping grouping)
{
    Profile *profile = view->profile;
    GroupSums all = {SUMS_KEYED_BEFORE(FunctionTotal, routine), profile, grouping,
                     rows_new(3 * sizeof(uint32_t), 2 * sizeof(uint32_t))};
    add_samples(view, add_groups, &all);
    for (uint32_t id = 1; id < profile->arcs.count; id++) {
        const Arc *arc = profile_arc(profile, id);
        FunctionId group = group_of(&all, arc->callee, profile_site_function(profile, arc->callee));
        if (view_counts_arc(view, arc, &(Place){0}))
            ((FunctionTotal *)rows_ensure(&all.sums.rows, &group))->calls += arc->calls;
    }
    rows_clear(&all.groups);
    return sums_finish(&all.sums);
}

static void add_calls(void *sums, Frames frames, ContextId context, const Cost *cost)
{
    for (size_t i = 1; i < frames.count; i++) {
        FunctionId key[] = {frames.at[i - 1].function, frames.at[i].function};
        CallTotal *call = sums_once(sums, key, context);
        if (call)
            cost_add(&call->cost, cost);
    }
}

static CallTotal *call_between(Sums *sums, const View *view, Place caller, SiteId callee)
{
    FunctionId key[] = {caller.function, profile_site_function(view->profile, callee)};
    return rows_ensure(&sums->rows, key);
}

GArray *totals_by_call(View *view)
{
    const Profile *profile = view->profile;
    Sums sums = SUMS_KEYED_BEFORE(CallTotal, cost);
    add_samples(view, add_calls, &sums);
    for (uint32_t id = 1; id < profile->edges.count; id++) {
        const Edge *edge = profile_edge(profile, id);
        Cost cost = edge_cost(profile, edge);
        Place caller = view_calling_place(view, edge->caller);
        if (view_selects_call(view, edge->caller, edge->callee))
            cost_add(&call_between(&sums, view, caller, edge->callee)->cost, &cost);
    }
    for (uint32_t id = 1; id < profile->arcs.count; id++) {
        const Arc *arc = profile_arc(profile, id);
        Place caller;
        if (view_counts_arc(view, arc, &caller))
            call_between(&sums, view, caller, arc->callee)->calls += arc->calls;
    }
    return sums_finish(&sums);
}

static void add_lines(void *data, Frames frames, ContextId context, const Cost *cost)
{
    Sums *sums = data;
    for (size_t i = 0; i < frames.count; i++) {
        const Frame *frame = &frames.at[i];
        if (!frame->file || !frame->line)
            continue;
        Place key = frame_place(frame);
        LineTotal *line = sums_once(sums, &key, context);
        if (line)
            cost_add(&line->total, cost);
        if (i + 1 == frames.count)
            cost_add(&((LineTotal *)rows_ensure(&sums->rows, &key))->self, cost);
    }
}

GArray *totals_by_line(View *view)
{
    Sums sums = SUMS_KEYED_BEFORE(LineTotal, self);
    add_samples(view, add_lines, &sums);
    return sums_finish(&sums);
}

static void add_edges(void *sums, Frames frames, ContextId context, const Cost *cost)
{
    for (size_t i = 1; i < frames.count; i++) {
        if (!frames.at[i - 1].site || !frames.at[i].site)
            continue;
        Place key[] = {frame_place(&frames.at[i - 1]), frame_place(&frames.at[i])};
        EdgeTotal *edge = sums_once(sums, key, context);
        if (edge)
            cost_add(&edge->cost, cost);
    }
}

GArray *totals_by_edge(View *view)
{
    const Profile *profile = view->profile;
    Sums sums = SUMS_KEYED_BEFORE(EdgeTotal, cost);
    add_samples(view, add_edges, &sums);
    for (uint32_t id = 1; id < profile->edges.count; id++) {
        const Edge *edge = profile_edge(profile, id);
        Cost cost = edge_cost(profile, edge);
        Place key[] = {site_place(profile, edge->caller), site_place(profile, edge->callee)};
        if (view_selects_call(view, edge->caller, edge->callee))
            cost_add(&((EdgeTotal *)rows_ensure(&sums.rows, key))->cost, &cost);
    }
    return sums_finish(&sums);
}
