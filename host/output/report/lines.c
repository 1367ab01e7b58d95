/* The views by source line: hot lines, and --edges. */
#include <inttypes.h>

#include "base/text.h"
#include "output/report/sections.h"

static int compare_lines(const void *left, const void *right, void *view)
{
    const LineTotal *a = left, *b = right;
    return descending(view_value(view, &a->self), view_value(view, &b->self));
}

void report_lines(Report *report)
{
    g_autoptr(GArray) lines = totals_by_line(report->view);
    g_array_sort_with_data(lines, compare_lines, report->view);
    guint hot = 0;
    while (hot < lines->len && g_array_index(lines, LineTotal, hot).self.count)
        hot++;
    if (!hot)
        return;

    /* As one section among all, it gets less room. */
    guint shown = report_rows(report, hot);
    if (report->options->limit && !report->options->sections[SECTION_LINES])
        shown = MIN(shown, ((guint)report->options->limit + 2) / 3);
    g_autoptr(Grid) grid = grid_new();
    for (guint i = 0; i < shown; i++) {
        const LineTotal *line = &g_array_index(lines, LineTotal, i);
        report_share(report, grid, "Self", &line->self);
        report_amount(report, grid, &line->self);
        grid_text(grid, "Line", "%s:%u in %s", text_base_name(line->place.file), line->place.line,
                  profile_function(report->view->profile, line->place.function)->name);
    }
    report_table(report, "Hot lines", grid, hot - shown);
}

static int compare_edges(const void *left, const void *right, void *data)
{
    const EdgeTotal *a = left, *b = right;
    const View *view = data;
    Metric metric = view->metric == METRIC_TIME ? METRIC_SAMPLES : view->metric;
    return descending(cost_value(&a->cost, metric), cost_value(&b->cost, metric));
}

static void print_place(const Report *report, const Place *place, const char *after)
{
    fprintf(report->out, "%s %s:%u%s",
            profile_function(report->view->profile, place->function)->name,
            place->file ? text_base_name(place->file) : "??", place->line, after);
}

void report_edges(Report *report)
{
    g_autoptr(GArray) edges = totals_by_edge(report->view);
    g_array_sort_with_data(edges, compare_edges, report->view);
    for (guint i = 0; i < edges->len; i++) {
        const EdgeTotal *edge = &g_array_index(edges, EdgeTotal, i);
        print_place(report, &edge->caller, " -> ");
        print_place(report, &edge->callee, " : ");
        fprintf(report->out, "%" PRIu64 " %" PRIu64 " %" PRIu64 "\n", edge->cost.count,
                edge->cost.cycles, edge->cost.instructions);
    }
}
