#include "output/top/recent.h"

#define MOST_SAMPLES 32768

struct Recent {
    uint64_t added;
    Moment samples[MOST_SAMPLES];
};

Recent *recent_new(void)
{
    return g_new0(Recent, 1);
}

void recent_free(Recent *recent)
{
    g_free(recent);
}

void recent_add(Recent *recent, const Moment *moment)
{
    if (moment->kind == MOMENT_SAMPLE)
        recent->samples[recent->added++ % MOST_SAMPLES] = *moment;
}

typedef struct {
    const Profile *from;
    Profile *to;
    Rows sites, stacks; /* pairs: an id in `from`, and its copy */
    GArray *path;
} Copier;

static uint32_t *copy_of(Rows *known, uint32_t id)
{
    return (uint32_t *)rows_ensure(known, &id) + 1;
}

static PositionId copy_position(Copier *copier, PositionId innermost)
{
    g_autoptr(GArray) functions = g_array_new(FALSE, FALSE, sizeof(FunctionId));
    for (PositionId id = innermost; id; id = profile_position(copier->from, id)->outer)
        g_array_append_val(functions, profile_position(copier->from, id)->function);
    PositionId copy = 0;
    for (guint i = functions->len; i--;) {
        const Function *function =
            profile_function(copier->from, g_array_index(functions, FunctionId, i));
        copy = profile_add_position(
            copier->to,
            (Position){.function = profile_add_function(copier->to, *function), .outer = copy});
    }
    return copy;
}

static SiteId copy_site(Copier *copier, SiteId id)
{
    SiteId *copy = copy_of(&copier->sites, id);
    if (!*copy)
        *copy = profile_add_site(
            copier->to,
            (Site){.kind = SITE_NAMED,
                   .position = copy_position(copier, profile_site(copier->from, id)->position)});
    return *copy;
}

static StackId copy_stack(Copier *copier, StackId id)
{
    StackId copy = 0;
    g_array_set_size(copier->path, 0);
    for (; id && !(copy = *copy_of(&copier->stacks, id));
         id = profile_stack(copier->from, id)->parent)
        g_array_append_val(copier->path, id);
    for (guint i = copier->path->len; i--;) {
        id = g_array_index(copier->path, StackId, i);
        copy = profile_add_stack(copier->to, copy,
                                 copy_site(copier, profile_stack(copier->from, id)->site));
        *copy_of(&copier->stacks, id) = copy;
    }
    return copy;
}

Profile *recent_profile(const Recent *recent, const Profile *whole)
{
    Profile *part = profile_new();
    part->facts.unit = profile_string(part, whole->facts.unit);
    part->facts.event_name = profile_string(part, whole->facts.event_name);
    part->facts.unprepared = whole->facts.unprepared;
    Copier copier = {whole, part, rows_new(8, 4), rows_new(8, 4),
                     g_array_new(FALSE, FALSE, sizeof(StackId))};
    for (uint64_t age = 1; age <= MIN(recent->added, MOST_SAMPLES); age++) {
        Moment sample = recent->samples[(recent->added - age) % MOST_SAMPLES];
        if (sample.time + RECENT_SECONDS * G_GUINT64_CONSTANT(1000000000) < whole->facts.duration)
            continue;
        Context context = profile_tally(whole, sample.context)->context;
        context.stack = copy_stack(&copier, context.stack);
        context.interrupted = 0;
        if (context.task) {
            const Task *task = profile_task(whole, context.task);
            context.task = profile_add_task(part, task->handle, task->generation);
            if (!profile_task(part, context.task)->name)
                profile_name_task(part, context.task, task->name, task->idle);
        }
        sample.context = profile_add_context(part, context);
        sample.time = 0;
        profile_add_moment(part, &sample);
    }
    rows_clear(&copier.sites);
    rows_clear(&copier.stacks);
    g_array_unref(copier.path);
    return part;
}
