#include "input/gdb/sampler.h"

#include "input/gdb/compare.h"
#include "input/gdb/tasks.h"
#include "input/stream/frames.h"

#define MOST_LEVELS 6
#define ARM_MODE_MASK 0x1Fu

/* What one core was doing. Each walk after the first is of the code that the one before stopped. */
typedef struct {
    Context context;
    Walk walks[MOST_LEVELS];
    unsigned count;
    bool reaches_thread; /* the last walk is of no handler */
    uint32_t block;      /* of the current task */
} Sighting;

struct Sampler {
    Capture *capture;
    Table *table;
    Unwinder unwinder;
    Tasks tasks;
    Frames frames;
    Callers callers;
    GArray *sightings;
    const char *wanted; /* --task */
    KernelTask followed;
    char *obstacle;
};

Sampler *sampler_new(Capture *capture, GError **error)
{
    const Image *image = modules_image(capture->modules);
    g_autoptr(Sampler) sampler = g_new0(Sampler, 1);
    sampler->capture = capture;
    sampler->sightings = g_array_new(FALSE, FALSE, sizeof(Sighting));
    sampler->frames = frames_new(capture->profile, capture->resolver, image);
    if (!(sampler->table = table_build(image, NULL, error)) ||
        !compare_identity(capture, sampler->table, error))
        return NULL;
    sampler->unwinder.image = image;
    sampler->unwinder.table = sampler->table->packed;
    sampler->unwinder.cpu = sampler->frames.cpu = table_cpu(image);
    sampler->tasks = tasks_new(image, capture->profile);
    sampler->wanted = settings_text(capture->settings, "task");
    if (sampler->wanted && !sampler->tasks.kernel) {
        fail(error, "--task needs FreeRTOS or NuttX, built with -g, and %s shows neither",
             image->path);
        return NULL;
    }
    return g_steal_pointer(&sampler);
}

void sampler_free(Sampler *sampler)
{
    if (!sampler)
        return;
    g_clear_pointer(&sampler->table, table_free);
    tasks_clear(&sampler->tasks);
    frames_clear(&sampler->frames);
    g_free(sampler->callers.levels);
    g_array_unref(sampler->sightings);
    g_free(sampler->obstacle);
    g_free(sampler);
}

static void walk_task(Sampler *sampler, const Registers *registers, SeenTask *seen, Walk *walk)
{
    StackBounds *stack = seen ? &seen->task.stack : &(StackBounds){0};
    unwind(&sampler->unwinder, registers, stack, walk);
    if (!stack->top && walk->end == FIRMPROF_END_ROOT)
        stack->highest = MAX(stack->highest, walk->last.sp);
}

static bool walk_saved(Sampler *sampler, SeenTask *seen, Walk *walk)
{
    Unwinder *unwinder = &sampler->unwinder;
    Registers registers = {0};
    if (!seen->task.saved ||
        !sampler->tasks.kernel->saved_registers(unwinder, &seen->task, &registers) ||
        !unwind_is_code(unwinder, registers.pc) ||
        registers.r[registers_sp_number(unwinder->cpu)] < seen->task.stack.low)
        return false;
    walk_task(sampler, &registers, seen, walk);
    return true;
}

/* The handler's number, INTERRUPT_UNNUMBERED, or 0 for code that is none's. */
static uint32_t interrupt_of(const Sampler *sampler, const Registers *registers, const Walk *walk)
{
    uint32_t mode = registers->status & ARM_MODE_MASK;
    if (sampler->unwinder.cpu == FIRMPROF_CPU_CORTEX_M)
        return unwind_exception_number(&sampler->unwinder, registers);
    bool irq_mode = sampler->unwinder.cpu == FIRMPROF_CPU_ARMV7A && (mode == 0x11 || mode == 0x12);
    return irq_mode || walk->end == FIRMPROF_END_INTERRUPT ? INTERRUPT_UNNUMBERED : 0;
}

static void note_task(Sampler *sampler, SeenTask *seen, Sighting *sighting)
{
    sighting->context.task = tasks_id(&sampler->tasks, seen);
    sighting->block = seen ? seen->task.block : 0;
}

/* Where a handler's frames do not lead to the task, the kernel has its registers: except on
 * Cortex-M, which saves them only for a switch, and until the entry code has called anything. */
static void look_beneath(Sampler *sampler, Sighting *sighting)
{
    SeenTask *seen = tasks_current(&sampler->tasks, &sampler->unwinder, sighting->context.core);
    note_task(sampler, seen, sighting);
    if (seen && sampler->unwinder.cpu != FIRMPROF_CPU_CORTEX_M && sighting->count == 1 &&
        sighting->walks[0].depth > 1 && walk_saved(sampler, seen, &sighting->walks[1])) {
        sighting->count++;
        sighting->reaches_thread = true;
    }
}

static void look_at_core(Sampler *sampler, Registers *registers, Sighting *sighting)
{
    Unwinder *unwinder = &sampler->unwinder;
    Context *context = &sighting->context;
    for (bool more = true; more && sighting->count < MOST_LEVELS;) {
        Walk *walk = &sighting->walks[sighting->count++];
        SeenTask *seen = NULL;
        if (sampler->tasks.kernel && !unwind_exception_number(unwinder, registers))
            seen = tasks_running(&sampler->tasks, unwinder, context->core,
                                 registers->r[registers_sp_number(unwinder->cpu)]);
        walk_task(sampler, registers, seen, walk);
        uint32_t interrupt = interrupt_of(sampler, registers, walk);
        if (sighting->count == 1)
            context->interrupt = interrupt;
        if (!interrupt) {
            note_task(sampler, seen, sighting);
            sighting->reaches_thread = true;
            return;
        }
        context->in_interrupt = true;
        more = unwind_exception(unwinder, walk, registers);
    }
    look_beneath(sampler, sighting);
}

static void select_core(Sampler *sampler, const Probe *probe, unsigned number)
{
    const ProbeCore *core = &g_array_index(probe->cores, ProbeCore, number);
    remote_select(core->remote, core->thread);
    sampler->unwinder.layout = &core->layout;
    halted_begin(&sampler->unwinder.memory, core->remote);
}

static Sighting *add_sighting(Sampler *sampler, unsigned core)
{
    g_array_set_size(sampler->sightings, sampler->sightings->len + 1);
    Sighting *sighting = &g_array_index(sampler->sightings, Sighting, sampler->sightings->len - 1);
    sighting->context = (Context){.core = (uint8_t)core};
    sighting->count = sighting->block = 0;
    sighting->reaches_thread = false;
    return sighting;
}

static void look_at_cores(Sampler *sampler, const Probe *probe)
{
    for (unsigned core = 0; core < probe->cores->len; core++) {
        select_core(sampler, probe, core);
        Registers registers;
        if (registers_read(sampler->unwinder.memory.remote, sampler->unwinder.layout, &registers))
            look_at_core(sampler, &registers, add_sighting(sampler, core));
    }
    if (!sampler->sightings->len)
        sampler->obstacle = g_strdup("the server gives no registers; check the probe's cable, "
                                     "and that the target is not held in reset");
}

static SeenTask *find_followed(Sampler *sampler)
{
    SeenTask *seen = tasks_at(&sampler->tasks, &sampler->unwinder, sampler->followed.block);
    if (seen && seen->task.alive && tasks_same(&seen->task, &sampler->followed))
        return seen;
    g_autoptr(GString) others = g_string_new(NULL);
    seen = tasks_find(&sampler->tasks, &sampler->unwinder, sampler->wanted, others);
    sampler->followed = seen ? seen->task : (KernelTask){0};
    if (!seen)
        sampler->obstacle = g_strdup_printf(
            "the target has no task '%s'; %s%s", sampler->wanted,
            others->len ? "there are: " : "its kernel has not started", others->str);
    return seen;
}

/* A task that a handler has stopped is waiting, just as one that has given way is. */
static void keep_thread(Sighting *sighting)
{
    if (!sighting->context.in_interrupt)
        return;
    sighting->walks[0] = sighting->walks[sighting->count - 1];
    sighting->count = sighting->reaches_thread;
    sighting->context = (Context){
        .task = sighting->context.task, .core = sighting->context.core, .state = STATE_WAITING};
}

/* The core whose current task it is, or their count. Given the registers of the only one, which is
 * outside any handler, the stack pointer tells, and the kernel need not be asked. */
static unsigned find_core(Sampler *sampler, unsigned count, const KernelTask *task,
                          const Registers *thread)
{
    const Kernel *kernel = sampler->tasks.kernel;
    if (thread && (task->stack.top || task->stack.highest))
        return !tasks_stack_holds(&task->stack, thread->r[13]);
    unsigned core = 0;
    while (core < count && kernel->current(kernel, &sampler->unwinder, core) != task->block)
        core++;
    return core;
}

static void look_at_task(Sampler *sampler, const Probe *probe)
{
    Unwinder *unwinder = &sampler->unwinder;
    select_core(sampler, probe, 0);
    bool current_known =
        sampler->followed.block &&
        kernel_read_ahead(sampler->tasks.kernel, unwinder, sampler->followed.block);
    const SeenTask *followed = find_followed(sampler);
    if (!followed)
        return;
    Registers registers;
    bool read = !current_known && probe->cores->len == 1 &&
                unwinder->cpu == FIRMPROF_CPU_CORTEX_M &&
                registers_read(unwinder->memory.remote, unwinder->layout, &registers);
    bool in_thread = read && !unwind_exception_number(unwinder, &registers);
    uint32_t block = followed->task.block;
    unsigned core =
        find_core(sampler, probe->cores->len, &followed->task, in_thread ? &registers : NULL);

    Sighting *sighting = add_sighting(sampler, core < probe->cores->len ? core : 0);
    if (core < probe->cores->len) {
        if (core)
            select_core(sampler, probe, core);
        if (read || registers_read(unwinder->memory.remote, unwinder->layout, &registers))
            look_at_core(sampler, &registers, sighting);
        keep_thread(sighting);
        if (sighting->block == block)
            return;
    }
    SeenTask *seen = tasks_at(&sampler->tasks, unwinder, block);
    sighting->context = (Context){.task = tasks_id(&sampler->tasks, seen), .state = STATE_WAITING};
    sighting->count =
        core == probe->cores->len && seen && walk_saved(sampler, seen, sighting->walks);
}

void sampler_look(Sampler *sampler, const Probe *probe)
{
    g_array_set_size(sampler->sightings, 0);
    g_clear_pointer(&sampler->obstacle, g_free);
    if (sampler->wanted)
        look_at_task(sampler, probe);
    else
        look_at_cores(sampler, probe);
}

const char *sampler_obstacle(const Sampler *sampler)
{
    return sampler->obstacle;
}

/* The context of `count` walks as one stack, the first innermost. */
static Context join_walks(Sampler *sampler, const Walk *walks, unsigned count, Context context)
{
    Frames *frames = &sampler->frames;
    unsigned shift = firmprof_cpu_shift(frames->cpu);
    sampler->callers.depth = 0;
    sampler->callers.task = context.task;
    for (unsigned level = count; level--;)
        for (uint32_t i = walks[level].depth; i-- > (level ? 0 : 1);)
            callers_push(&sampler->callers, frames_find(frames, walks[level].addresses[i] >> shift,
                                                        i ? ADDRESS_RETURN : ADDRESS_EXACT));
    Frame pc = frames_find(frames, walks->addresses[0] >> shift, ADDRESS_EXACT);
    context.end = frames->cpu == FIRMPROF_CPU_OTHER ? END_FLAT : (uint8_t)walks->end;
    if (pc.asleep && context.state == STATE_RUNNING)
        context.state = STATE_SLEEPING;
    ContextId id = callers_finish(frames, &sampler->callers, pc, context);
    return profile_tally(sampler->capture->profile, id)->context;
}

void sampler_record(Sampler *sampler, Moment moment)
{
    Profile *profile = sampler->capture->profile;
    for (guint i = 0;
         i < sampler->sightings->len && profile->total.count < sampler->capture->sample_limit;
         i++) {
        const Sighting *sighting = &g_array_index(sampler->sightings, Sighting, i);
        Context context = sighting->context;
        context.end = FIRMPROF_END_SWITCHING;
        if (sighting->count)
            context = join_walks(sampler, sighting->walks, 1, context);
        if (sighting->count > 1)
            context.interrupted =
                join_walks(sampler, sighting->walks + 1, sighting->count - 1, sighting->context)
                    .stack;
        moment.context = profile_add_context(profile, context);
        profile_add_moment(profile, &moment);
    }
}
