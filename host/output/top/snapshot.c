#include "output/top/snapshot.h"

#include "output/trust.h"
#include "output/words.h"
#include "profile/totals.h"

static FunctionName name_of(const View *view, FunctionId id)
{
    const Function *function = profile_function(view->profile, id);
    return (FunctionName){g_intern_string(function->name), g_intern_string(function->file)};
}

static TopRow row_of(const View *view, FunctionId function, const Cost *self, const Cost *total)
{
    return (TopRow){
        .function = name_of(view, function),
        .self = cost_share(self, &view->total, view->metric),
        .total = cost_share(total, &view->total, view->metric),
        .margin = cost_margin(self, &view->total, view->metric),
        .samples = self->count,
    };
}

static void list_functions(Snapshot *snapshot, View *view)
{
    g_autoptr(GArray) functions = totals_by_function(view);
    for (guint i = 0; i < functions->len; i++) {
        const FunctionTotal *total = &g_array_index(functions, FunctionTotal, i);
        TopRow row = row_of(view, total->function, &total->self, &total->total);
        g_array_append_val(snapshot->functions, row);
    }
    g_autoptr(GArray) calls = totals_by_call(view);
    for (guint i = 0; i < calls->len; i++) {
        const CallTotal *call = &g_array_index(calls, CallTotal, i);
        if (!call->caller)
            continue;
        TopRow row = row_of(view, call->caller, &call->cost, &call->cost);
        row.callee = name_of(view, call->callee);
        g_array_append_val(snapshot->calls, row);
    }
}

static void describe_load(GString *line, const View *view)
{
    g_string_printf(line, "CPU load %s", words_share(trust_cpu_load(view)).text);
    struct {
        Cost all, busy;
    } *cores = g_malloc0((UINT8_MAX + 1) * sizeof *cores);
    for (size_t i = 0; view->several_cores && i < view->context_count; i++) {
        const Tally *tally = profile_tally(view->profile, view->contexts[i]);
        if (tally->context.state != STATE_WAITING)
            cost_add(&cores[tally->context.core].all, &tally->cost);
        if (view_is_busy(view, view->contexts[i]))
            cost_add(&cores[tally->context.core].busy, &tally->cost);
    }
    for (unsigned core = 0; core <= UINT8_MAX; core++)
        if (cores[core].all.count)
            g_string_append_printf(
                line, "   core %u %s", core,
                words_share(cost_share(&cores[core].busy, &cores[core].all, METRIC_TIME)).text);
    g_free(cores);
    if (view->metric != METRIC_TIME)
        g_string_append_printf(line, "   weighed by %s", metric_unit(view->profile, view->metric));
    if (view->profile->facts.unprepared)
        g_string_append(line, "   no call stacks: run 'firmprof prepare'");
}

typedef struct {
    TaskId task;
    uint32_t interrupt, in_interrupt, unused;
    Cost cost;
} Owner;

static int by_weight(const void *left, const void *right)
{
    uint64_t a = ((const Owner *)left)->cost.weight, b = ((const Owner *)right)->cost.weight;
    return (a < b) - (a > b);
}

static void describe_owners(GString *line, const View *view)
{
    Rows owners = rows_new(sizeof(Owner), offsetof(Owner, cost));
    for (size_t i = 0; i < view->context_count; i++) {
        const Tally *tally = profile_tally(view->profile, view->contexts[i]);
        const Context *context = &tally->context;
        Owner key = {context->in_interrupt ? 0 : context->task, context->interrupt,
                     .in_interrupt = context->in_interrupt};
        if (key.task || key.in_interrupt)
            cost_add(&((Owner *)rows_ensure(&owners, &key))->cost, &tally->cost);
    }
    qsort(rows_at(&owners, 1), owners.count - 1, sizeof(Owner), by_weight);
    for (uint32_t id = 1; id < owners.count; id++) {
        const Owner *owner = rows_at(&owners, id);
        g_string_append(line, line->len ? "   " : view->has_tasks ? "Tasks: " : "");
        if (owner->task)
            g_string_append(line, task_name(view->profile, owner->task));
        else if (owner->interrupt == INTERRUPT_UNNUMBERED)
            g_string_append(line, "[interrupts]");
        else
            g_string_append_printf(line, "[interrupt %u]", owner->interrupt);
        g_string_append_printf(
            line, " %s", words_share(cost_share(&owner->cost, &view->total, view->metric)).text);
    }
    rows_clear(&owners);
}

Snapshot *snapshot_new(Profile *profile, const Selection *selection, GError **error)
{
    g_autoptr(View) view = view_new(profile, profile->total.count ? selection : NULL, error);
    if (!view)
        return NULL;
    Snapshot *snapshot = g_new(Snapshot, 1);
    *snapshot = (Snapshot){g_array_new(FALSE, FALSE, sizeof(TopRow)),
                           g_array_new(FALSE, FALSE, sizeof(TopRow)), g_string_new(NULL),
                           g_string_new(NULL), view->total.count};
    if (snapshot->samples) {
        list_functions(snapshot, view);
        describe_load(snapshot->load, view);
        describe_owners(snapshot->owners, view);
    }
    return snapshot;
}

void snapshot_free(Snapshot *snapshot)
{
    if (!snapshot)
        return;
    g_array_unref(snapshot->functions);
    g_array_unref(snapshot->calls);
    g_string_free(snapshot->load, TRUE);
    g_string_free(snapshot->owners, TRUE);
    g_free(snapshot);
}
