#include "core.h"

#include "functions.h"
#include "log.h"

#define MAX_CORES 4
#define MAX_LEVELS 32
/* No prologue in the test programs reserves more. */
#define MAX_FRAME_BYTES 0x4000
/* A stack pointer further from the sampler's first is on another stack. */
#define MAX_SAMPLER_BYTES 0x800

typedef struct {
    QemuCpu *cpu;
    Context *levels[MAX_LEVELS]; /* the thread, then the handlers nested over it */
    unsigned level;
    bool may_have_switched; /* a handler other than the sampler has run since the thread did */
    uint32_t samples;
    uint64_t instructions;
} Core;

uint64_t core_instructions;

static Core cores[MAX_CORES];
static GPtrArray *threads;
static uint32_t sampler;

static struct {
    Core *core;
    Block *block;
    uint64_t began;
} running;

void core_set_sampler(uint32_t address)
{
    sampler = address;
}

static Context *context_new(void)
{
    Context *context = g_new0(Context, 1);
    context->calls = g_array_new(FALSE, FALSE, sizeof(Call));
    context->waiting = g_array_new(FALSE, FALSE, sizeof(Sample));
    context->last.address = NO_ADDRESS;
    context->low = UINT32_MAX;
    return context;
}

static Context *thread_new(void)
{
    if (!threads)
        threads = g_ptr_array_new();
    Context *thread = context_new();
    thread->thread = threads->len;
    g_ptr_array_add(threads, thread);
    return thread;
}

static Call *call_at(const Context *context, guint depth)
{
    return &g_array_index(context->calls, Call, depth);
}

static const Call *innermost_call(const Context *context)
{
    return context->calls->len ? call_at(context, context->calls->len - 1) : NULL;
}

/* The depth after a jump into the middle of another function: a return, a switch helper's jump,
 * longjmp or a caught exception; or assembly that shares code, which leaves the depth alone. */
static guint depth_after_jump(const Context *context, Instruction to, uint32_t sp)
{
    guint depth = context->calls->len;
    for (guint i = depth; i-- && call_at(context, i)->sp <= sp;)
        if (call_at(context, i)->caller == to.function)
            depth = i;
    return depth;
}

/* Applies the step from the context's last instruction to `to`. */
static void context_step(Context *context, Instruction to, uint32_t sp)
{
    const Instruction from = context->last;
    const uint32_t next = from.address + context->last_decoded.size;
    const bool at_entry = to.address == to.function, leaves = to.function != from.function;
    const Call *innermost = innermost_call(context);

    /* Xtensa runs an instruction again once a window exception has made room for it. A
     * recursive function may also return to its own return instruction. */
    if (to.address == from.address &&
        !(innermost && to.address == innermost->address && sp == innermost->sp))
        return;
    if (context->last_decoded.flow == FLOW_CALL && (at_entry || (leaves && to.address != next))) {
        Call call = {next, sp, from.function};
        g_array_append_val(context->calls, call);
        context->low = MIN(context->low, sp);
        context->high = MAX(context->high, sp);
        log_call(call.address, to.address, false);
    } else if (innermost && to.address == innermost->address && (leaves || sp >= innermost->sp)) {
        context->calls->len--;
    } else if (leaves && !at_entry) {
        context->calls->len = depth_after_jump(context, to, sp);
    } else if (leaves && innermost) {
        log_call(innermost->address, to.address, true);
    }
}

static bool could_continue(const Context *thread, Instruction to, uint32_t sp)
{
    const Call *innermost = innermost_call(thread);
    if (thread->low <= sp && sp <= thread->high)
        return true;
    if (thread->last_decoded.flow == FLOW_CALL)
        return thread->sp - sp < MAX_FRAME_BYTES;
    if (to.address == to.function)
        return innermost && sp == innermost->sp;
    return to.function == thread->last.function;
}

/* Threads are told apart by their stack pointers, so no RTOS has to be known. */
static Context *thread_resumed(Instruction to, uint32_t sp)
{
    Context *nearest = NULL;
    uint32_t least = MAX_FRAME_BYTES;
    for (guint i = 0; i < threads->len; i++) {
        Context *thread = threads->pdata[i];
        uint32_t distance = sp > thread->sp ? sp - thread->sp : thread->sp - sp;
        if (thread->low <= sp && sp <= thread->high)
            distance = 0;
        if (distance < least && could_continue(thread, to, sp)) {
            nearest = thread;
            least = distance;
        }
    }
    return nearest ? nearest : thread_new();
}

static void handler_enter(Core *core, uint32_t address, uint32_t sp, uint32_t exception)
{
    if (++core->level == MAX_LEVELS)
        g_error("truth: handlers nest too deeply at 0x%x", address);
    if (!core->levels[core->level])
        core->levels[core->level] = context_new();
    Context *handler = core->levels[core->level];
    handler->calls->len = 0;
    handler->last = (Instruction){NO_ADDRESS, NO_ADDRESS};
    handler->last_decoded = (Decoded){FLOW_OTHER, 0, 0};
    handler->is_handler = true;
    handler->is_sampler = false;
    handler->entry = address;
    handler->entry_sp = sp;
    handler->exception = exception;
    handler->entered = core->instructions;
}

/* `resumed` is where the level below goes on, or NULL if another handler follows at once. */
static void handler_leave(Core *core, const Instruction *resumed, uint32_t sp)
{
    Context *handler = core->levels[core->level--];
    core->may_have_switched |= !handler->is_sampler;
    if (resumed && core->level == 0) {
        if (core->may_have_switched)
            core->levels[0] = thread_resumed(*resumed, sp);
        core->may_have_switched = false;
    }
    if (handler->is_sampler) {
        handler->sample.instructions = core->instructions - handler->entered;
        g_array_append_val(core->levels[core->level]->waiting, handler->sample);
    }
}

static bool is_active(const Core *core, uint32_t exception)
{
    for (unsigned level = 0; level <= core->level; level++)
        if (core->levels[level]->exception == exception)
            return true;
    return false;
}

/* A handler starts below one that it preempts, and in the place of one that it follows. */
static void enter_numbered(Core *core, uint32_t address, uint32_t sp, uint32_t exception)
{
    while (core->level && sp >= core->levels[core->level]->entry_sp)
        handler_leave(core, NULL, sp);
    handler_enter(core, address, sp, exception);
}

static void follow_numbered_exceptions(Core *core, Instruction to, uint32_t sp)
{
    const Context *context = core->levels[core->level];
    uint32_t exception = cpu_exception_number(core->cpu);
    bool returned = core->level && context->last_decoded.flow == FLOW_RETURN &&
                    context->calls->len == 0 && sp >= context->entry_sp;
    if (exception == context->exception && !(returned && to.address == context->entry))
        return;

    if (exception != context->exception && is_active(core, exception)) {
        while (core->levels[core->level]->exception != exception)
            handler_leave(core, &to, sp);
        return;
    }
    /* A handler may be preempted before its first instruction, and so be unseen. */
    Preempted below = cpu_preempted(core->cpu);
    if (below.exception && !is_active(core, below.exception))
        enter_numbered(core, below.pc, below.sp, below.exception);
    enter_numbered(core, to.address, sp, exception);
}

/* One exception follows another with no instruction between. */
static void follow_chain(Core *core, uint32_t vector, uint32_t sp)
{
    const Context *handler = core->levels[core->level];
    const uint32_t address = cpu_returned_to(core->cpu, handler->last_decoded);
    const Instruction between = {address, functions_entry(address)};
    /* Only RISC-V's trap leaves the stack pointer as it was, to tell the thread by. */
    const bool known = address != NO_ADDRESS && !handler->last_decoded.level;
    const bool was_sampler = handler->is_sampler;
    handler_leave(core, known ? &between : NULL, sp);
    GArray *waiting = core->levels[core->level]->waiting;
    handler_enter(core, vector, sp, 0);

    if (was_sampler && address == vector) {
        /* This exception came first, and was sampled before its first instruction. */
        Sample sample = g_array_index(waiting, Sample, --waiting->len);
        g_array_append_val(core->levels[core->level]->waiting, sample);
    }
}

static void follow_vectors(Core *core, const Block *block, uint32_t sp)
{
    const Instruction to = block->instructions[0];
    bool returned = core->levels[core->level]->last_decoded.flow == FLOW_EXCEPTION_RETURN;
    if (block->is_vector && core->level &&
        cpu_jumps_to(core->cpu, core->levels[core->level]->last.address, to.address))
        return;
    if (block->is_vector && returned && core->level)
        follow_chain(core, to.address, sp);
    else if (block->is_vector)
        handler_enter(core, to.address, sp, 0);
    else if (returned && core->level)
        handler_leave(core, &to, sp);
    else if (returned) /* a scheduler starts its first task */
        core->levels[0] = thread_resumed(to, sp);
}

/* A block stops early at an access to a device or at an exception. */
void core_finish(void)
{
    Core *core = running.core;
    Block *block = running.block;
    if (!block || core_instructions == running.began)
        return;
    uint32_t ran = (uint32_t)MIN(core_instructions - running.began, block->length);
    Context *context = core->levels[core->level];
    context->last = block->instructions[ran - 1];
    context->last_decoded = ran == block->length ? block->last : (Decoded){FLOW_OTHER, 0, 0};
    core->instructions += ran;
    log_run(block, ran, context);
}

void core_run_block(unsigned index, void *data)
{
    Block *block = data;
    const Instruction to = block->instructions[0];
    Core *core = &cores[index % MAX_CORES];
    core_finish();

    if (!core->cpu) {
        core->cpu = qemu_get_cpu((int)index);
        core->levels[0] = thread_new();
    }
    if (!block->last.size) {
        block->last = cpu_decode(core->cpu, block->instructions[block->length - 1].address,
                                 block->last_encoding);
        block->is_vector = !cpu_numbers_exceptions() && cpu_at_vector(core->cpu, to.address);
    }
    uint32_t sp = cpu_sp(core->cpu);
    if (cpu_numbers_exceptions())
        follow_numbered_exceptions(core, to, sp);
    else
        follow_vectors(core, block, sp);

    Context *context = core->levels[core->level];
    context_step(context, to, sp);
    context->sp = sp;
    for (guint i = 0; i < context->waiting->len; i++)
        log_sample(&g_array_index(context->waiting, Sample, i), context, to.address);
    context->waiting->len = 0;

    if (to.address == sampler && context->is_handler && !context->is_sampler) {
        context->is_sampler = true;
        context->sample = (Sample){.core = index, .sequence = core->samples++};
    }
    if (context->is_sampler && context->entry_sp - sp < MAX_SAMPLER_BYTES)
        context->sample.stack_bytes = MAX(context->sample.stack_bytes, context->entry_sp - sp);

    log_block(block, context, core->cpu);
    running.core = core;
    running.block = block;
    running.began = core_instructions;
}
