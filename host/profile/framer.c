#include "profile/framer.h"

/* Whose time a function, or a stack that ends in it, is. */
typedef enum {
    ROLE_FIRMWARE,
    ROLE_PROFILER,
    ROLE_HOOK,     /* the profiler's, even under a measurement */
    ROLE_MEASURED, /* firmprof_measure runs the firmware's own code */
} Role;

typedef enum {
    LABEL_CORE,
    LABEL_TASK,
    LABEL_INTERRUPT,
    LABEL_PROFILER,
    LABEL_STATE,
    LABEL_INCOMPLETE,
    LABEL_UNKNOWN,
} LabelKind;

typedef struct {
    uint32_t kind, number;
    FunctionId function;
} Label;

#define MAX_ROOT_LABELS 4

struct Framer {
    Rows labels;
    uint8_t *function_roles, *stack_roles;
    bool *pieces;  /* by StackId: its site goes on with the function of its parent's */
    Frame *frames; /* room for the deepest stack, filled from the end */
    size_t capacity;
};

static Role function_role(const char *name)
{
    static const char *const hooks[] = {"__gnu_mcount_nc",
                                        "_mcount",
                                        "mcount",
                                        "mcount_internal",
                                        "__cyg_profile_func_enter",
                                        "__cyg_profile_func_exit",
                                        NULL};
    if (g_strv_contains(hooks, name))
        return ROLE_HOOK;
    if (g_str_has_prefix(name, "firmprof_measure"))
        return ROLE_MEASURED;
    return g_str_has_prefix(name, "firmprof_") ? ROLE_PROFILER : ROLE_FIRMWARE;
}

static Role nested_role(Role outer, Role inner)
{
    return MAX(outer, inner) == ROLE_MEASURED && MIN(outer, inner) == ROLE_HOOK ? ROLE_HOOK
                                                                                : MAX(outer, inner);
}

static bool is_profilers(Role role)
{
    return role == ROLE_PROFILER || role == ROLE_HOOK;
}

/* Returns the number of frames in the deepest stack. Outer rows come first, so one pass does. */
static size_t assign_roles(Framer *framer, const Profile *profile)
{
    framer->function_roles = g_malloc0(profile->functions.count);
    for (FunctionId id = 1; id < profile->functions.count; id++)
        framer->function_roles[id] = (uint8_t)function_role(profile_function(profile, id)->name);

    g_autofree uint8_t *position_roles = g_malloc0(profile->positions.count);
    g_autofree uint32_t *position_depths = g_new0(uint32_t, profile->positions.count);
    for (PositionId id = 1; id < profile->positions.count; id++) {
        const Position *position = profile_position(profile, id);
        position_roles[id] = (uint8_t)nested_role(position_roles[position->outer],
                                                  framer->function_roles[position->function]);
        position_depths[id] = position_depths[position->outer] + 1;
    }

    size_t deepest = 0;
    framer->stack_roles = g_malloc0(profile->stacks.count);
    framer->pieces = g_new0(bool, profile->stacks.count);
    g_autofree uint32_t *depths = g_new0(uint32_t, profile->stacks.count);
    for (StackId id = 1; id < profile->stacks.count; id++) {
        const Stack *stack = profile_stack(profile, id);
        PositionId position = profile_site(profile, stack->site)->position;
        framer->stack_roles[id] =
            (uint8_t)nested_role(framer->stack_roles[stack->parent], position_roles[position]);
        framer->pieces[id] =
            profile_enters_piece(profile, profile_stack(profile, stack->parent)->site, stack->site);
        depths[id] = depths[stack->parent] + position_depths[position];
        deepest = MAX(deepest, depths[id]);
    }
    return deepest;
}

static char *label_text(Profile *profile, LabelKind kind, uint32_t number)
{
    static const char *const states[STATE_COUNT] = {"", "[masked]", "[sleep]", "[waiting]",
                                                    "[hidden interrupt]"};
    switch (kind) {
    case LABEL_CORE:
        return g_strdup_printf("[core %u]", number);
    case LABEL_TASK:
        return number ? g_strdup_printf("[task %s]", task_name(profile, number))
                      : g_strdup("[no task]");
    case LABEL_INTERRUPT:
        return number == INTERRUPT_UNNUMBERED ? g_strdup("[interrupt]")
                                              : g_strdup_printf("[interrupt %u]", number);
    case LABEL_PROFILER:
        return g_strdup("[firmprof]");
    case LABEL_STATE:
        return g_strdup(states[number]);
    case LABEL_INCOMPLETE: {
        const char *why = context_end_name(&(Context){.end = (uint8_t)number});
        return g_strdelimit(g_strdup_printf("[incomplete: %s]", why), "_", ' ');
    }
    default:
        return g_strdup("[unknown]");
    }
}

static Frame label(Framer *framer, Profile *profile, LabelKind kind, uint32_t number)
{
    Label *row = rows_ensure(&framer->labels, &(Label){kind, number, 0});
    if (!row->function) {
        g_autofree char *text = label_text(profile, kind, number);
        row->function = profile_add_function(profile, (Function){.name = text});
    }
    return (Frame){.function = row->function};
}

/* These two write backwards from `frame`, and return the new first frame. */
static Frame *put_leaf_label(Framer *framer, const View *view, const Context *context, Frame *frame)
{
    if (context->state != STATE_RUNNING && context->state != STATE_WAITING)
        *--frame = label(framer, view->profile, LABEL_STATE, context->state);
    else if (!context->stack)
        *--frame = label(framer, view->profile, LABEL_UNKNOWN, 0);
    return frame;
}

static Frame *put_root_labels(Framer *framer, const View *view, const Context *context,
                              Frame *frame)
{
    Profile *profile = view->profile;
    if (is_profilers(framer->stack_roles[context->stack])) {
        *--frame = label(framer, profile, LABEL_PROFILER, 0);
    } else {
        if (context_walked(context) && !context_complete(context))
            *--frame = label(framer, profile, LABEL_INCOMPLETE, context->end);
        if (context->state == STATE_WAITING)
            *--frame = label(framer, profile, LABEL_STATE, STATE_WAITING);
        if (context->in_interrupt && !profile->handlers_nested)
            *--frame = label(framer, profile, LABEL_INTERRUPT, context->interrupt);
        else if (view->has_tasks)
            *--frame = label(framer, profile, LABEL_TASK, context->task);
    }
    if (view->several_cores)
        *--frame = label(framer, profile, LABEL_CORE, context->core);
    return frame;
}

Framer *framer_new(const View *view)
{
    const Profile *profile = view->profile;
    Framer *framer = g_new0(Framer, 1);
    framer->labels = rows_new(sizeof(Label), offsetof(Label, function));
    framer->capacity = MAX_ROOT_LABELS + assign_roles(framer, profile) + 1;
    framer->frames = g_new(Frame, framer->capacity);
    for (ContextId id = 1; id < profile->tallies.count; id++) {
        const Context *context = &profile_tally(profile, id)->context;
        Frame *end = framer->frames + framer->capacity;
        put_root_labels(framer, view, context, put_leaf_label(framer, view, context, end));
    }
    return framer;
}

void framer_free(Framer *framer)
{
    if (!framer)
        return;
    rows_clear(&framer->labels);
    g_free(framer->function_roles);
    g_free(framer->stack_roles);
    g_free(framer->pieces);
    g_free(framer->frames);
    g_free(framer);
}

bool view_is_own(const View *view, ContextId context)
{
    StackId stack = profile_tally(view->profile, context)->context.stack;
    return is_profilers(view->framer->stack_roles[stack]);
}

Frames framer_frames_below(View *view, ContextId id, StackId outer)
{
    Framer *framer = view->framer;
    const Profile *profile = view->profile;
    const Context *context = &profile_tally(profile, id)->context;
    Frame *end = framer->frames + framer->capacity;
    Frame *frame = put_leaf_label(framer, view, context, end);

    for (StackId level = context->stack; level != outer;) {
        const Stack *stack = profile_stack(profile, level);
        for (PositionId at = profile_site(profile, stack->site)->position; at;) {
            const Position *position = profile_position(profile, at);
            at = position->outer;
            *--frame =
                (Frame){position->function, position->line, position->file, stack->site, at, false};
        }
        frame->piece = framer->pieces[level];
        level = stack->parent;
    }
    if (outer)
        return (Frames){frame, (size_t)(end - frame)};

    /* The profiler's time is kept out of the totals of the functions that called it. */
    Role role = framer->stack_roles[context->stack];
    if (is_profilers(role)) {
        while (framer->function_roles[frame->function] != role)
            frame++;
        frame->inlined = frame->piece = false;
    }
    frame = put_root_labels(framer, view, context, frame);
    return (Frames){frame, (size_t)(end - frame)};
}

Frames view_frames(View *view, ContextId context)
{
    Frames frames = framer_frames_below(view, context, 0);
    Frame *first = view->framer->frames + view->framer->capacity - frames.count, *last = first;
    for (const Frame *frame = first + 1; frame < first + frames.count; frame++) {
        last += !frame->piece;
        if (last != frame) {
            *last = *frame;
            last->piece = false;
        }
    }
    return (Frames){first, (size_t)(last - first) + 1};
}
