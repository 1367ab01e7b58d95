#include "input/gdb/tasks.h"

#include "base/text.h"

Tasks tasks_new(const Image *image, Profile *profile)
{
    bool readable = table_cpu(image) != FIRMPROF_CPU_OTHER;
    Kernel *kernel = readable ? kernel_freertos(image) : NULL;
    return (Tasks){kernel || !readable ? kernel : kernel_nuttx(image), profile,
                   g_array_new(FALSE, FALSE, sizeof(SeenTask))};
}

void tasks_clear(Tasks *tasks)
{
    g_free(tasks->kernel);
    if (tasks->known)
        g_array_unref(tasks->known);
}

bool tasks_same(const KernelTask *a, const KernelTask *b)
{
    return a->number == b->number && a->stack.low == b->stack.low && g_str_equal(a->name, b->name);
}

/* A block's address may serve one task after another, here or in the recording that is continued.
 */
static TaskId add_task(Profile *profile, const KernelTask *task)
{
    const char *name = *task->name ? profile_string(profile, task->name) : NULL;
    for (uint32_t generation = 0;; generation++) {
        size_t count = profile->tasks.count;
        TaskId id = profile_add_task(profile, task->block, generation);
        if (id >= count && name)
            profile_name_task(profile, id, name, task->idle);
        if (profile_task(profile, id)->name == name)
            return id;
    }
}

SeenTask *tasks_at(Tasks *tasks, Unwinder *unwinder, uint32_t block)
{
    KernelTask task;
    if (!kernel_read_task(tasks->kernel, unwinder, block, &task))
        return NULL;
    guint index = 0;
    while (index < tasks->known->len &&
           g_array_index(tasks->known, SeenTask, index).task.block != block)
        index++;
    if (index == tasks->known->len)
        g_array_append_val(tasks->known, (SeenTask){0});
    SeenTask *seen = &g_array_index(tasks->known, SeenTask, index);
    if (seen->task.block && tasks_same(&seen->task, &task))
        task.stack.highest = seen->task.stack.highest;
    else
        *seen = (SeenTask){0};
    seen->task = task;
    return seen;
}

TaskId tasks_id(Tasks *tasks, SeenTask *seen)
{
    if (seen && !seen->id)
        seen->id = add_task(tasks->profile, &seen->task);
    return seen ? seen->id : 0;
}

SeenTask *tasks_current(Tasks *tasks, Unwinder *unwinder, unsigned core)
{
    const Kernel *kernel = tasks->kernel;
    return kernel ? tasks_at(tasks, unwinder, kernel->current(kernel, unwinder, core)) : NULL;
}

bool tasks_stack_holds(const StackBounds *stack, uint32_t sp)
{
    return sp > stack->low && sp <= MAX(stack->top, stack->highest);
}

SeenTask *tasks_running(Tasks *tasks, Unwinder *unwinder, unsigned core, uint32_t sp)
{
    /* A live task whose stack this is must be the one; and an idle task never ends. */
    for (guint i = 0; i < tasks->known->len; i++) {
        SeenTask *seen = &g_array_index(tasks->known, SeenTask, i);
        if (!seen->ran || !tasks_stack_holds(&seen->task.stack, sp))
            continue;
        if (seen->task.idle ||
            (tasks_at(tasks, unwinder, seen->task.block) && seen->ran && seen->task.ready))
            return seen;
        seen->ran = false;
    }
    SeenTask *seen = tasks_current(tasks, unwinder, core);
    const StackBounds *stack = seen ? &seen->task.stack : NULL;
    if (!seen || sp < stack->low || (stack->top && sp > stack->top))
        return NULL;
    seen->ran = true;
    return seen;
}

SeenTask *tasks_find(Tasks *tasks, Unwinder *unwinder, const char *wanted, GString *others)
{
    const char *rest = wanted;
    uint64_t address = 0;
    if (!g_str_has_prefix(wanted, "0x") || !text_hex(&rest, &address) || *rest)
        address = g_ascii_strtoull(wanted, NULL, 10);
    g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    tasks->kernel->list(tasks->kernel, unwinder, blocks);
    for (guint i = 0; i < blocks->len; i++) {
        SeenTask *seen = tasks_at(tasks, unwinder, g_array_index(blocks, uint32_t, i));
        if (seen && (g_str_equal(seen->task.name, wanted) || seen->task.block == address))
            return seen;
        if (seen)
            g_string_append_printf(others, "%s%s (0x%08x)", others->len ? ", " : "",
                                   seen->task.name, seen->task.block);
    }
    return NULL;
}
