/* Each function with its callers and callees. */
#include "output/report/sections.h"

static int compare_calls(const void *left, const void *right, void *view)
{
    const CallTotal *a = left, *b = right;
    int order = descending(view_value(view, &a->cost), view_value(view, &b->cost));
    return order ? order : descending(a->calls, b->calls);
}

static void add_row(Report *report, Grid *grid, const char *relation, FunctionId function,
                    const Cost *cost, uint64_t calls)
{
    if (report->view->walked.count || report->view->profile->edges.count > 1) {
        report_share(report, grid, "Total", cost);
        report_amount(report, grid, cost);
    }
    if (report->has_calls)
        grid_cell(grid, "Calls", calls ? words_count(calls) : (Words){""});
    grid_prefix(grid, relation);
    grid_plain(grid, "Function", report_name(report, function));
}

/* For each function, a list of the calls into it and one of the calls out of it. */
typedef struct {
    GSList *in, *out;
} Links;

/* `nodes` has room for two for each call. */
static Links *link_calls(const View *view, GArray *calls, GSList *nodes)
{
    Links *links = g_new0(Links, view->profile->functions.count);
    for (guint i = calls->len; i-- > 0;) {
        CallTotal *call = &g_array_index(calls, CallTotal, i);
        *nodes = (GSList){call, links[call->callee].in};
        links[call->callee].in = nodes++;
        *nodes = (GSList){call, links[call->caller].out};
        links[call->caller].out = nodes++;
    }
    return links;
}

static void add_function(Report *report, Grid *grid, const FunctionTotal *total, Links *links)
{
    links->in = g_slist_sort_with_data(links->in, compare_calls, report->view);
    links->out = g_slist_sort_with_data(links->out, compare_calls, report->view);
    grid_gap(grid);
    add_row(report, grid, "", total->function, &total->total, total->calls);
    for (const GSList *link = links->in; link; link = link->next) {
        const CallTotal *call = link->data;
        add_row(report, grid, "  from  ", call->caller, &call->cost, call->calls);
    }
    for (const GSList *link = links->out; link; link = link->next) {
        const CallTotal *call = link->data;
        add_row(report, grid, "  calls ", call->callee, &call->cost, call->calls);
    }
}

/* Sampled edges give no totals, only a function's own cost and that of its calls. */
static void total_from_edges(const View *view, FunctionTotal *total, const Links *links)
{
    total->total = total->self;
    for (const GSList *link = links->out; link; link = link->next) {
        const CallTotal *call = link->data;
        if (call->callee != call->caller)
            cost_add(&total->total, &call->cost);
    }
    /* Edges count a sample once for each turn of a mutual recursion. */
    if (view_value(view, &total->total) > view_value(view, &view->total))
        total->total = view->total;
}

/* The functions that take part in a call, the ones without samples or counts included. */
static GArray *list_functions(Report *report, const Links *links)
{
    const Profile *profile = report->view->profile;
    GArray *listed = g_array_new(FALSE, TRUE, sizeof(FunctionTotal));
    FunctionTotal *by_id = (void *)g_array_set_size(listed, profile->functions.count)->data;
    const GArray *known = report_functions(report);
    for (guint i = 0; i < known->len; i++)
        by_id[g_array_index(known, FunctionTotal, i).function] =
            g_array_index(known, FunctionTotal, i);

    guint kept = 0;
    for (FunctionId id = 1; id < profile->functions.count; id++) {
        bool root_label = !by_id[id].function && *profile_function(profile, id)->name == '[';
        if (root_label || (!links[id].in && !links[id].out))
            continue;
        by_id[id].function = id;
        if (profile->edges.count > 1 && !report->view->walked.count)
            total_from_edges(report->view, &by_id[id], &links[id]);
        by_id[kept++] = by_id[id];
    }
    return g_array_set_size(listed, kept);
}

void report_callers(Report *report)
{
    View *view = report->view;
    g_autoptr(GArray) calls = totals_by_call(view);
    g_autofree GSList *nodes = g_new(GSList, 2 * (size_t)calls->len);
    g_autofree Links *links = link_calls(view, calls, nodes);
    g_autoptr(GArray) functions = list_functions(report, links);
    report_sort(report, functions, g_array_index(report->sorts, SortKey, 0));

    g_autoptr(Grid) grid = grid_new();
    guint shown = report_rows(report, functions->len);
    for (guint i = 0; i < shown; i++) {
        const FunctionTotal *total = &g_array_index(functions, FunctionTotal, i);
        add_function(report, grid, total, &links[total->function]);
    }
    report_table(report, "Callers and callees", grid, functions->len - shown);
}
