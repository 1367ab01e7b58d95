/* Time by core, by task and by interrupt. */
#include "output/owners.h"
#include "output/report/sections.h"

static int compare_owners(const void *left, const void *right, void *view)
{
    const Owner *a = left, *b = right;
    if (a->kind == OWNER_CORE)
        return descending(b->number, a->number);
    return descending(view_value(view, &a->cost), view_value(view, &b->cost));
}

static void add_state(Grid *grid, const char *title, const Owner *owner, const Cost *part)
{
    grid_cell(grid, title, words_share(cost_share(part, &owner->cost, METRIC_TIME)));
}

/* Frees the owners. */
static void write_owners(Report *report, const char *title, Rows *owners)
{
    View *view = report->view;
    guint count = owners->count - 1, shown = report_rows(report, count);
    g_qsort_with_data(rows_at(owners, 1), (int)count, sizeof(Owner), compare_owners, view);
    g_autoptr(Grid) grid = grid_new();
    for (uint32_t id = 1; id <= shown; id++) {
        const Owner *owner = rows_at(owners, id);
        report_share(report, grid, "Share", &owner->cost);
        report_amount(report, grid, &owner->cost);
        if (view->by_state[STATE_WAITING].count) {
            add_state(grid, "Running", owner, &owner->by_state[STATE_RUNNING]);
            add_state(grid, "Waiting", owner, &owner->by_state[STATE_WAITING]);
        } else if (owner->kind == OWNER_CORE) {
            add_state(grid, "Load", owner, &owner->busy);
        }
        if (view->by_state[STATE_SLEEPING].count && owner->kind != OWNER_INTERRUPTED)
            add_state(grid, "Asleep", owner, &owner->by_state[STATE_SLEEPING]);
        g_autofree char *name = owner_name(view, owner);
        grid_text(grid, "Name", "%s", name);
    }
    if (count)
        report_table(report, title, grid, count - shown);
    rows_clear(owners);
}

void report_split(Report *report)
{
    const View *view = report->view;
    const Profile *profile = view->profile;
    Rows cores = owners_new(), threads = owners_new(), stopped = owners_new();
    for (size_t i = 0; i < view->context_count; i++) {
        ContextId id = view->contexts[i];
        const Context *context = &profile_tally(profile, id)->context;
        if (view->several_cores)
            owners_add(&cores, view, id, (Owner){OWNER_CORE, .number = context->core});
        if (view->has_tasks || view->has_interrupts)
            owners_add_thread(&threads, view, id);
        if (context->interrupted) {
            Place place = site_place(profile, profile_stack(profile, context->interrupted)->site);
            owners_add(&stopped, view, id, (Owner){OWNER_INTERRUPTED, .function = place.function});
        }
    }
    write_owners(report, "Cores", &cores);
    write_owners(report, view->has_tasks ? "Tasks and interrupts" : "Interrupts", &threads);
    write_owners(report, "Handlers' time, by the function that they interrupted", &stopped);
}
