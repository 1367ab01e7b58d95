/* Time by core, by task and by interrupt. */
#include "output/report/sections.h"

typedef enum {
    OWNER_CORE,
    OWNER_TASK,
    OWNER_INTERRUPT,
    OWNER_INTERRUPTED, /* a function that a handler stopped */
} OwnerKind;

typedef struct {
    uint32_t kind, number;
    FunctionId function; /* tells apart the handlers of unnumbered interrupts */
    FunctionId handler;
    uint64_t handler_samples;
    Cost cost, busy, by_state[STATE_COUNT];
} Owner;

static Rows owners_new(void)
{
    return rows_new(sizeof(Owner), offsetof(Owner, handler));
}

static Owner *add(Rows *owners, const View *view, ContextId id, Owner key)
{
    const Tally *tally = profile_tally(view->profile, id);
    Owner *owner = rows_ensure(owners, &key);
    cost_add(&owner->cost, &tally->cost);
    cost_add(&owner->by_state[tally->context.state], &tally->cost);
    if (view_is_busy(view, id))
        cost_add(&owner->busy, &tally->cost);
    return owner;
}

/* The outermost function, if the stack reaches it. */
static FunctionId handler_of(const Profile *profile, const Context *context)
{
    const Stack *stack = profile_stack(profile, context->stack);
    while (stack->parent)
        stack = profile_stack(profile, stack->parent);
    return context_complete(context) ? profile_site_function(profile, stack->site) : 0;
}

static void add_interrupt(Rows *owners, const View *view, ContextId id)
{
    const Tally *tally = profile_tally(view->profile, id);
    uint32_t number = tally->context.interrupt;
    FunctionId handler = handler_of(view->profile, &tally->context);
    Owner *owner = add(
        owners, view, id,
        (Owner){OWNER_INTERRUPT, number, .function = number == INTERRUPT_UNNUMBERED ? handler : 0});
    /* A tail call hides the handler in some samples: name the one with the most in one stack. */
    if (handler && tally->cost.count > owner->handler_samples) {
        owner->handler = handler;
        owner->handler_samples = tally->cost.count;
    }
}

static char *owner_name(const View *view, const Owner *owner)
{
    Profile *profile = view->profile;
    const char *handler = owner->handler ? profile_function(profile, owner->handler)->name : NULL;
    switch (owner->kind) {
    case OWNER_CORE:
        return g_strdup_printf("core %u", owner->number);
    case OWNER_TASK:
        if (!owner->number)
            return g_strdup(view->has_tasks ? "no task" : "outside interrupts");
        return g_strdup_printf("task %s%s", task_name(profile, owner->number),
                               profile_task(profile, owner->number)->idle ? " (idle)" : "");
    case OWNER_INTERRUPT:
        if (owner->number == INTERRUPT_UNNUMBERED)
            return g_strjoin(" ", "interrupt", handler, NULL);
        return g_strdup_printf("interrupt %u%s%s", owner->number, handler ? " " : "",
                               handler ? handler : "");
    default:
        return g_strdup(profile_function(profile, owner->function)->name);
    }
}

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
            add(&cores, view, id, (Owner){OWNER_CORE, .number = context->core});
        if (context->in_interrupt)
            add_interrupt(&threads, view, id);
        else if (view->has_tasks || view->has_interrupts)
            add(&threads, view, id, (Owner){OWNER_TASK, .number = context->task});
        if (context->interrupted) {
            Place place = site_place(profile, profile_stack(profile, context->interrupted)->site);
            add(&stopped, view, id, (Owner){OWNER_INTERRUPTED, .function = place.function});
        }
    }
    write_owners(report, "Cores", &cores);
    write_owners(report, view->has_tasks ? "Tasks and interrupts" : "Interrupts", &threads);
    write_owners(report, "Handlers' time, by the function that they interrupted", &stopped);
}
