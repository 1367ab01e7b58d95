/* The flat table, and the buckets that it could not give to one function. */
#include <inttypes.h>

#include "output/report/sections.h"

typedef struct {
    const View *view;
    SortKey key;
} Order;

static int compare_by(const View *view, const FunctionTotal *a, const FunctionTotal *b, SortKey key)
{
    if (key == SORT_CALLS)
        return descending(a->calls, b->calls);
    return key == SORT_SELF ? descending(view_value(view, &a->self), view_value(view, &b->self))
                            : descending(view_value(view, &a->total), view_value(view, &b->total));
}

static int compare_totals(const void *left, const void *right, void *data)
{
    const FunctionTotal *a = left, *b = right;
    const Order *order = data;
    const View *view = order->view;
    if (order->key != SORT_NAME) {
        int by = compare_by(view, a, b, order->key);
        for (SortKey key = 0; !by && key < SORT_NAME; key++)
            by = compare_by(view, a, b, key);
        if (by)
            return by;
    }
    return strcmp(profile_function(view->profile, a->function)->name,
                  profile_function(view->profile, b->function)->name);
}

void report_sort(const Report *report, GArray *totals, SortKey key)
{
    g_array_sort_with_data(totals, compare_totals, &(Order){report->view, key});
}

GArray *report_functions(Report *report)
{
    if (!report->functions)
        report->functions = totals_by_function(report->view);
    return report->functions;
}

typedef struct {
    Report *report;
    Grid *grid;
    FunctionTotal all;
    uint64_t cumulative;
} Table;

static Words per_call(const View *view, const Cost *cost, const FunctionTotal *row)
{
    /* As in gprof, a function's calls of itself are part of the outer call. */
    uint64_t calls = row->calls - row->recursive;
    return calls && row->function
               ? words_amount(view, (double)view_value(view, cost) / (double)calls)
               : (Words){""};
}

static Words calls_of(const Table *table, uint64_t calls)
{
    if (!calls)
        return (Words){""};
    return table->report->options->percent ? words_share((double)calls / (double)table->all.calls)
                                           : words_count(calls);
}

static void add_calls(Table *table, const FunctionTotal *row)
{
    const View *view = table->report->view;
    const ReportOptions *options = table->report->options;
    grid_cell(table->grid, "Calls", calls_of(table, row->calls));
    if (table->all.recursive)
        grid_cell(table->grid, "Outer",
                  row->recursive ? calls_of(table, row->calls - row->recursive) : (Words){""});
    if (options->counts || options->percent || !view->total.count || table->report->grouped)
        return;
    grid_cell(table->grid, "Self/call", per_call(view, &row->counted_self, row));
    if (view->walked.count)
        grid_cell(table->grid, "Total/call", per_call(view, &row->counted_total, row));
}

static void add_counters(Table *table, const Cost *self)
{
    const Profile *profile = table->report->view->profile;
    if (profile->total.cycles)
        grid_cell(table->grid, "Cycles", words_count(self->cycles));
    if (profile->total.instructions)
        grid_cell(table->grid, "Instructions", words_count(self->instructions));
    if (profile->total.cycles && profile->total.instructions) {
        Words ipc = {""};
        if (self->cycles)
            g_snprintf(ipc.text, sizeof ipc.text, "%.2f",
                       (double)self->instructions / (double)self->cycles);
        grid_cell(table->grid, "IPC", ipc);
    }
    if (profile->facts.event_name)
        grid_cell(table->grid, profile->facts.event_name, words_count(self->event));
}

static void add_numbers(Table *table, const FunctionTotal *row)
{
    const Report *report = table->report;
    const View *view = report->view;
    const Cost *recorded = &view->profile->total;
    bool plain = !report->options->counts && !report->options->percent;
    bool counters = recorded->cycles || recorded->instructions;
    if (view->total.count) {
        report_share(report, table->grid, "Self", &row->self);
        if (view->metric <= METRIC_SAMPLES)
            report_amount(report, table->grid, &row->self);
    }
    table->cumulative += view_value(view, &row->self);
    if (view->total.count && report->has_calls && plain)
        grid_cell(table->grid, "Cumulative",
                  row->function ? words_amount(view, (double)table->cumulative) : (Words){""});
    if (view->walked.count) {
        report_share(report, table->grid, "Total", &row->total);
        if (view->metric > METRIC_SAMPLES || (!report->has_calls && !counters))
            report_amount(report, table->grid, &row->total);
    }
    if (report->has_calls)
        add_calls(table, row);
    add_counters(table, &row->self);
}

static void add_name(Table *table, const char *title, const FunctionTotal *row)
{
    const Routine *routine = profile_routine(table->report->view->profile, row->routine);
    const char *name = report_name(table->report, row->function);
    if (!table->report->options->objects || !routine->object)
        grid_plain(table->grid, title, name);
    else if (routine->library)
        grid_text(table->grid, title, "%s  %s(%s)", name, routine->library, routine->object);
    else
        grid_text(table->grid, title, "%s  %s", name, routine->object);
}

static void write_table(Report *report, GArray *totals, SortKey key)
{
    static const char *const nouns[][2] = {{"Object", "Objects"},
                                           {"Library", "Libraries"},
                                           {"File", "Files"},
                                           {"Function", "Functions"}};
    static const char *const orders[] = {"self cost", "total cost", "calls", "name"};
    const char *const *noun = nouns[report->grouped ? report->grouping : G_N_ELEMENTS(nouns) - 1];

    g_autoptr(Grid) grid = grid_new();
    Table table = {report, grid, {.self = report->view->total, .total = report->view->total}, 0};
    for (guint i = 0; i < totals->len; i++) {
        table.all.calls += g_array_index(totals, FunctionTotal, i).calls;
        table.all.recursive += g_array_index(totals, FunctionTotal, i).recursive;
    }
    guint shown = report_rows(report, totals->len);
    for (guint i = 0; i < shown; i++) {
        add_numbers(&table, &g_array_index(totals, FunctionTotal, i));
        add_name(&table, noun[0], &g_array_index(totals, FunctionTotal, i));
    }
    add_numbers(&table, &table.all);
    if (shown < totals->len)
        grid_text(grid, noun[0], "(all %u; --limit 0 shows each)", totals->len);
    else
        grid_text(grid, noun[0], "(all %u)", totals->len);
    g_autofree char *title = g_strdup_printf("%s by %s", noun[1], orders[key]);
    report_table(report, title, grid, 0);
}

static int compare_buckets(const void *left, const void *right)
{
    return descending(((const Bucket *)left)->count, ((const Bucket *)right)->count);
}

/* One line a candidate, so that no terminal's width hides one. */
static void write_shared_buckets(Report *report)
{
    const Profile *profile = report->view->profile;
    g_autoptr(GArray) shared = g_array_new(FALSE, FALSE, sizeof(Bucket));
    for (uint32_t id = 1; id < profile->buckets.count; id++)
        if (profile_stack(profile, profile_bucket(profile, id)->candidates)->parent)
            g_array_append_vals(shared, profile_bucket(profile, id), 1);
    if (!shared->len)
        return;
    g_array_sort(shared, compare_buckets);

    g_autoptr(Grid) grid = grid_new();
    guint shown = report_rows(report, shared->len);
    for (guint i = 0; i < shown; i++) {
        const Bucket *bucket = &g_array_index(shared, Bucket, i);
        for (StackId id = bucket->candidates; id; id = profile_stack(profile, id)->parent) {
            bool first = id == bucket->candidates;
            Words address = {""};
            if (first)
                g_snprintf(address.text, sizeof address.text, "0x%08" PRIx64, bucket->low);
            grid_cell(grid, "Samples", first ? words_count(bucket->count) : (Words){""});
            grid_cell(grid, "Address", address);
            grid_cell(grid, "Bytes", first ? words_count(bucket->high - bucket->low) : (Words){""});
            const char *name = report_name(
                report, profile_site_function(profile, profile_stack(profile, id)->site));
            grid_text(grid, "Candidates", "%s%s", first ? "" : "or ", name);
        }
    }
    report_table(report, "Buckets that span several functions", grid, shared->len - shown);
}

void report_function_tables(Report *report)
{
    g_autoptr(GArray) totals = report->grouped ? totals_by_group(report->view, report->grouping)
                                               : g_array_ref(report_functions(report));
    for (guint i = 0; i < report->sorts->len; i++) {
        SortKey key = g_array_index(report->sorts, SortKey, i);
        report_sort(report, totals, key);
        write_table(report, totals, key);
    }
    write_shared_buckets(report);
}
