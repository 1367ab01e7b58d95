#include "cli/annotate/annotate.h"

static Words share_of(const View *view, const Cost *cost)
{
    return cost->count ? words_share(cost_share(cost, &view->total, view->metric)) : (Words){""};
}

void annotate_costs(const View *view, Grid *grid, const Cost *self, const Cost *total)
{
    grid_cell(grid, "Self", share_of(view, self));
    grid_cell(grid, view_is_in_time(view) ? "Time" : metric_unit(view->profile, view->metric),
              self->count ? words_amount(view, (double)view_value(view, self)) : (Words){""});
    if (view->profile->buckets.count == 1)
        grid_cell(grid, view->walked.count ? "Total" : "With inlined", share_of(view, total));
}

void annotate_lines(const Annotation *annotation, const Listing *listing)
{
    fprintf(annotation->out, "\nLines of %s\n", listing->path);
    if (listing->remark)
        fprintf(annotation->out, "  %s\n", listing->remark);
    g_autoptr(Grid) grid = grid_new();
    for (guint i = 0; i < listing->rows->len; i++) {
        const LineTotal *row = &g_array_index(listing->rows, LineTotal, i);
        g_autofree char *text =
            listing->file ? source_file_line(listing->file, row->place.line) : NULL;
        if (text && i && row->place.line > row[-1].place.line + 1)
            grid_gap(grid);
        annotate_costs(annotation->view, grid, &row->self, &row->total);
        grid_cell(grid, "Line", words_count(row->place.line));
        grid_plain(grid, "Source", text ? text : "");
    }
    grid_print(grid, annotation->out, terminal_width(annotation->out));
}
