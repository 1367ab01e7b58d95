#include "profile/view.h"

#include <inttypes.h>

#include "base/text.h"
#include "profile/framer.h"

static const char *const metric_names[METRIC_COUNT] = {"time", "samples", "cycles", "instructions",
                                                       "event"};

const char *metric_unit(const Profile *profile, Metric metric)
{
    const Facts *facts = &profile->facts;
    if (metric == METRIC_TIME)
        return facts->unit ? facts->unit : "nanoseconds";
    if (metric == METRIC_EVENT && facts->event_name)
        return facts->event_name;
    return metric == METRIC_SAMPLES || cost_value(&profile->total, metric) ? metric_names[metric]
                                                                           : NULL;
}

const char *task_name(Profile *profile, TaskId id)
{
    const Task *task = profile_task(profile, id);
    if (task->name)
        return task->name;
    char handle[24];
    g_snprintf(handle, sizeof handle, "0x%08" PRIx64, task->handle);
    return profile_string(profile, handle);
}

/* Each tells apart more functions than the one before. */
typedef enum {
    BY_FILE,
    BY_LINE,
    BY_PATH
} Detail;

static const char *detailed_name(Profile *profile, const Function *function, Detail detail)
{
    if (!function->file)
        return function->name;
    g_autoptr(GString) name = g_string_new(function->name);
    g_string_append_printf(name, " (%s",
                           detail == BY_PATH ? function->file : text_base_name(function->file));
    if (detail != BY_FILE && function->line)
        g_string_append_printf(name, ":%u", (unsigned)function->line);
    return profile_string(profile, g_string_append_c(name, ')')->str);
}

/* Gives more detail to each function whose name so far could stand for another. */
static void tell_apart(Profile *profile, const char **names, Detail detail)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) shared = g_hash_table_new(NULL, NULL);
    for (FunctionId id = 1; id < profile->functions.count; id++)
        if (!g_hash_table_add(seen, (char *)names[id]))
            g_hash_table_add(shared, (char *)names[id]);
    for (FunctionId id = 1; id < profile->functions.count; id++)
        if (g_hash_table_contains(shared, names[id]))
            names[id] = detailed_name(profile, profile_function(profile, id), detail);
}

static GPtrArray *distinct_names(Profile *profile)
{
    GPtrArray *names = g_ptr_array_sized_new(profile->functions.count);
    for (FunctionId id = 0; id < profile->functions.count; id++)
        g_ptr_array_add(names, (char *)profile_function(profile, id)->name);
    for (Detail detail = BY_FILE; detail <= BY_PATH; detail++)
        tell_apart(profile, (const char **)names->pdata, detail);
    return names;
}

const char *view_function_name(View *view, FunctionId id)
{
    if (!view->names)
        view->names = distinct_names(view->profile);
    /* Those added since are groups and labels, which have no file. */
    return id < view->names->len ? view->names->pdata[id]
                                 : profile_function(view->profile, id)->name;
}

bool function_matches(const Function *function, const char *pattern)
{
    size_t length = strlen(pattern);
    if (!strncmp(function->name, pattern, length) &&
        (!function->name[length] || function->name[length] == '('))
        return true;
    return strpbrk(pattern, "*?") && g_pattern_match_simple(pattern, function->name);
}

static bool choose_metric(View *view, const char *name, GError **error)
{
    const Profile *profile = view->profile;
    g_autoptr(GString) recorded = g_string_new("time");
    for (Metric metric = 0; metric < METRIC_COUNT; metric++) {
        const char *unit = metric_unit(profile, metric);
        if (!unit)
            continue;
        if (!g_ascii_strcasecmp(name, metric_names[metric]) || !g_ascii_strcasecmp(name, unit)) {
            view->metric = metric;
            return true;
        }
        if (metric != METRIC_TIME)
            g_string_append_printf(recorded, ", %s", unit);
    }
    return fail(error,
                "this profile has no metric '%s', only %s; counters come from firmware built with "
                "-DFIRMPROF_SAMPLE_COUNTERS=1",
                name, recorded->str);
}

/* Each filter below clears view->selected for the contexts that it rejects. */
static bool select_task(View *view, const char *wanted, GError **error)
{
    Profile *profile = view->profile;
    char *end = NULL;
    uint64_t handle = g_ascii_strtoull(wanted, &end, 0);
    bool numeric = *wanted && !*end, found = false;

    g_autoptr(GString) names = g_string_new(NULL);
    g_autofree bool *matches = g_new0(bool, profile->tasks.count);
    for (TaskId id = 1; id < profile->tasks.count; id++) {
        const char *name = task_name(profile, id);
        matches[id] =
            g_str_equal(name, wanted) || (numeric && profile_task(profile, id)->handle == handle);
        found |= matches[id];
        if (names->len < 400)
            g_string_append_printf(names, "%s%s", id > 1 ? ", " : "; its tasks include ", name);
    }
    if (!found)
        return fail(error, "this profile has no task '%s'%s", wanted,
                    names->len ? names->str : ": it records no tasks");
    for (ContextId id = 1; id < profile->tallies.count; id++) {
        const Context *context = &profile_tally(profile, id)->context;
        view->selected[id] &= matches[context->task] && !context->in_interrupt;
    }
    return true;
}

static bool select_core(View *view, const char *wanted, GError **error)
{
    guint64 core = 0;
    if (!g_ascii_string_to_unsigned(wanted, 10, 0, UINT8_MAX, &core, NULL))
        return fail(error, "--core takes a core's number, such as 0, not '%s'", wanted);
    bool found = false;
    for (ContextId id = 1; id < view->profile->tallies.count; id++) {
        bool matches = profile_tally(view->profile, id)->context.core == core;
        view->selected[id] &= matches;
        found |= matches;
    }
    return found || fail(error, "this profile has no samples from core %s", wanted);
}

static bool select_focus(View *view, const char *pattern, GError **error)
{
    const Profile *profile = view->profile;
    bool found = false;
    g_autofree bool *matches = g_new0(bool, profile->functions.count);
    for (FunctionId id = 1; id < profile->functions.count; id++)
        found |= matches[id] = function_matches(profile_function(profile, id), pattern);
    if (!found)
        return fail(error, "no function in this profile is named '%s'; try a pattern, as in '*%s*'",
                    pattern, pattern);
    for (ContextId id = 1; id < profile->tallies.count; id++) {
        Frames frames = view->selected[id] ? view_frames(view, id) : (Frames){0};
        bool holds = false;
        for (size_t i = 0; i < frames.count && !holds; i++)
            holds = matches[frames.at[i].function];
        view->selected[id] = holds;
    }
    view->focus = g_steal_pointer(&matches);
    return true;
}

bool view_is_busy(const View *view, ContextId id)
{
    const Context *context = &profile_tally(view->profile, id)->context;
    if (context->state == STATE_SLEEPING || context->state == STATE_WAITING)
        return false;
    return context->in_interrupt || context->state == STATE_HIDDEN ||
           !profile_task(view->profile, context->task)->idle;
}

static void survey(View *view)
{
    const Profile *profile = view->profile;
    for (ContextId id = 1; id < profile->tallies.count; id++) {
        const Tally *tally = profile_tally(profile, id);
        view->selected[id] = tally->cost.count > 0;
        view->several_cores |= tally->context.core != profile_tally(profile, 1)->context.core;
        view->has_tasks |= tally->context.task != 0;
        view->has_interrupts |= tally->context.in_interrupt;
    }
}

static void sum_selected(View *view)
{
    for (ContextId id = 1; id < view->profile->tallies.count; id++) {
        if (!view->selected[id])
            continue;
        const Tally *tally = profile_tally(view->profile, id);
        view->contexts[view->context_count++] = id;
        cost_add(&view->total, &tally->cost);
        cost_add(&view->by_state[tally->context.state], &tally->cost);
        if (context_walked(&tally->context))
            cost_add(&view->walked, &tally->cost);
        if (context_complete(&tally->context))
            cost_add(&view->complete, &tally->cost);
        if (view_is_busy(view, id))
            cost_add(&view->busy, &tally->cost);
        if (view_is_own(view, id))
            cost_add(&view->own, &tally->cost);
    }
}

View *view_new(Profile *profile, const Selection *selection, GError **error)
{
    const Selection chosen = selection ? *selection : (Selection){0};
    g_autoptr(View) view = g_new0(View, 1);
    view->profile = profile;
    view->filtered = chosen.task || chosen.core || chosen.focus;
    view->selected = g_new0(bool, profile->tallies.count);
    view->contexts = g_new(ContextId, profile->tallies.count);
    survey(view);
    view->framer = framer_new(view);

    if ((chosen.metric && !choose_metric(view, chosen.metric, error)) ||
        (chosen.task && !select_task(view, chosen.task, error)) ||
        (chosen.core && !select_core(view, chosen.core, error)) ||
        (chosen.focus && !select_focus(view, chosen.focus, error)))
        return NULL;
    sum_selected(view);
    return g_steal_pointer(&view);
}

void view_free(View *view)
{
    if (!view)
        return;
    framer_free(view->framer);
    g_clear_pointer(&view->names, g_ptr_array_unref);
    g_free(view->selected);
    g_free(view->focus);
    g_free(view->contexts);
    g_free(view);
}

bool view_require_samples(const View *view, GError **error)
{
    const Profile *profile = view->profile;
    if (view->total.count)
        return true;
    if (profile->total.count)
        return fail(error, "no sample matches all of --task, --core and --focus");
    bool other = profile->arcs.count > 1 || profile->counter_runs.count > 1;
    return fail(error, "this profile has no samples%s",
                other ? ", only counts, which 'firmprof report' shows" : "");
}

bool view_require_stacks(const View *view, GError **error)
{
    if (!view_require_samples(view, error))
        return false;
    if (view->walked.count)
        return true;
    if (view->profile->facts.unprepared)
        return fail(error, "this profile has no call stacks: run 'firmprof prepare' on the ELF "
                           "before it is flashed");
    return fail(error, "this profile has no call stacks: its input (%s) does not record them",
                view->profile->facts.origin ? view->profile->facts.origin : "unknown");
}
