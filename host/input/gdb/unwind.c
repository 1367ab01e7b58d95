#include "input/gdb/unwind.h"

#include "common/exception_frame.h"
#include "table/sites.h"
#include "table/trap.h"

#define FIRMPROF_MAX_DEPTH WALK_MAX_DEPTH
#define UNKNOWN_STACK_BYTES (64u << 10)
#define READ_BEHIND 64u /* a frame pointer is saved just below its return address */
#define READ_AHEAD 1024u
#define XPSR_THUMB (1u << 24)
#define FPCCR 0xE000EF34u
#define FPCCR_TREAT_AS_SECURE (1u << 26)

typedef struct {
    bool began, failed;
} Reads;

struct firmprof_target {
    Unwinder *unwinder;
    const Registers *registers;
    const StackBounds *bounds;
    uint32_t sp, top;
    Reads *reads;
};

static uint32_t firmprof_target_register(const struct firmprof_target *target, unsigned number)
{
    return target->registers->r[number % REGISTER_PC];
}

static uint32_t firmprof_target_load(const struct firmprof_target *target, uint32_t address)
{
    Unwinder *unwinder = target->unwinder;
    uint32_t word = 0;
    if (address - target->sp > target->top - target->sp) {
        const uint8_t *code = image_bytes(unwinder->image, address, 4);
        if (code) /* the windowed walker looks at the instruction */
            memory_decode_words(&word, code, 4, false);
        return word;
    }
    uint32_t highest = target->bounds->highest;
    uint32_t ahead = address < highest                             ? highest
                     : target->bounds->low && !target->bounds->top ? address + READ_AHEAD
                                                                   : target->top;
    if (!target->reads->began)
        halted_word(&unwinder->memory, address - MIN(address - target->sp, READ_BEHIND), ahead);
    target->reads->began = true;
    target->reads->failed |= !halted_words(&unwinder->memory, address, &word, 1, ahead);
    return word;
}

static const struct firmprof_rule *rule_of_call(const Unwinder *unwinder, uint32_t address)
{
    unsigned shift = firmprof_cpu_shift(unwinder->cpu);
    return firmprof_table_find(unwinder->table, shift, address - (1u << shift));
}

static bool ends_task(const struct firmprof_target *target, struct firmprof_frame frame)
{
    const Unwinder *unwinder = target->unwinder;
    if (target->bounds->top) {
        /* Clang gives an entry function that never returns no frame, so its callees end here too.
         */
        const struct firmprof_rule *rule = rule_of_call(unwinder, frame.address);
        if (frame.sp == target->bounds->top)
            return !rule || rule->how != FIRMPROF_HOW_NO_RETURN || rule->frame_words;
    }
    /* FreeRTOS starts a task with its exit routine, or nothing, to return to. */
    if (target->bounds->top || unwinder->cpu == FIRMPROF_CPU_XTENSA_WINDOWED)
        return false;
    const Symbol *exit = image_function_at(unwinder->image, frame.address & ~1u);
    return !frame.address ||
           (exit && exit->address == (frame.address & ~1u) &&
            (g_str_has_prefix(exit->name, "prvTaskExitError") ||
             !site_follows_call(unwinder->image, unwinder->cpu, frame.address, 0)));
}

static enum firmprof_end firmprof_target_ends(const struct firmprof_target *target,
                                              struct firmprof_frame frame, uint32_t top)
{
    (void)top;
    if (target->reads->failed)
        return FIRMPROF_END_BAD_STACK;
    if (target->bounds->low && ends_task(target, frame))
        return FIRMPROF_END_ROOT;
    if (target->unwinder->cpu != FIRMPROF_CPU_CORTEX_M || frame.address < 0xF0000000u)
        return FIRMPROF_END_COUNT;
    if (firmprof_is_exc_return(frame.address) &&
        unwind_exception_number(target->unwinder, target->registers))
        return FIRMPROF_END_INTERRUPT;
    return (frame.address & ~1u) == FIRMPROF_FNC_RETURN ? FIRMPROF_END_SECURE
                                                        : FIRMPROF_END_BAD_RETURN;
}

#include "common/walk_windowed.h"

uint32_t unwind_exception_number(const Unwinder *unwinder, const Registers *registers)
{
    return unwinder->cpu == FIRMPROF_CPU_CORTEX_M ? registers->status & FIRMPROF_XPSR_EXCEPTION : 0;
}

/* A probe cannot fault, so memory that the ELF does not tell of may be a stack too: but never a
 * Cortex-M's peripherals, which reading can change. */
static uint32_t find_top(const Unwinder *unwinder, const StackBounds *bounds, uint32_t sp)
{
    if (bounds->top)
        return bounds->top;
    const struct firmprof_range *ram = firmprof_table_ram(unwinder->table);
    for (unsigned i = 0; i < unwinder->table->ram_count; i++)
        if (sp - ram[i].start <= ram[i].size)
            return ram[i].start + ram[i].size;
    bool device = unwinder->cpu == FIRMPROF_CPU_CORTEX_M && (sp >> 29 == 2 || sp >= 0xE0000000u);
    return device ? sp : sp + MIN(UNKNOWN_STACK_BYTES, (UINT32_MAX - sp) & ~3u);
}

static struct firmprof_target target_of(Unwinder *unwinder, const Registers *registers,
                                        const StackBounds *bounds, Reads *reads)
{
    uint32_t sp = registers->r[registers_sp_number(unwinder->cpu)];
    uint32_t top = find_top(unwinder, bounds, sp);
    sp -= unwinder->cpu == FIRMPROF_CPU_XTENSA_WINDOWED ? FIRMPROF_SAVE_AREA : 0;
    return (struct firmprof_target){unwinder, registers, bounds, sp, top, reads};
}

/* Frames are not reused: checking their slots would cost as much as reading them. */
static struct firmprof_frame run_walker(const struct firmprof_target *target,
                                        struct firmprof_stack *stack)
{
    const Unwinder *unwinder = target->unwinder;
    const Registers *registers = target->registers;
    struct firmprof_frame frame = {registers->pc, target->sp};
    bool xtensa = unwinder->cpu >= FIRMPROF_CPU_XTENSA_CALL0;
    if (xtensa && registers->status & FIRMPROF_PS_EXCM)
        firmprof_stack_flat(stack, frame.address, FIRMPROF_END_INTERRUPT);
    else if (frame.sp % 4 || frame.sp > target->top ||
             (unwinder->cpu == FIRMPROF_CPU_XTENSA_WINDOWED && !registers->quads))
        firmprof_stack_flat(stack, frame.address, FIRMPROF_END_BAD_STACK);
    else if (unwinder->cpu == FIRMPROF_CPU_XTENSA_WINDOWED)
        firmprof_walk_windowed(stack, target, unwinder->table, frame, target->top,
                               registers->status, registers->live, registers->quads);
    else
        return firmprof_walk(stack, target, unwinder->table, unwinder->cpu, frame, target->top);
    return frame;
}

void unwind(Unwinder *unwinder, const Registers *registers, const StackBounds *bounds, Walk *walk)
{
    Reads reads = {0};
    struct firmprof_target target = target_of(unwinder, registers, bounds, &reads);
    struct firmprof_stack stack = {0};
    walk->last = run_walker(&target, &stack);
    walk->end = reads.failed ? FIRMPROF_END_BAD_STACK : stack.end;
    walk->depth = stack.depth;
    for (uint32_t i = 0; i < stack.depth; i++)
        walk->addresses[i] = stack.frames[stack.depth - 1 - i].address;
}

bool unwind_stacked(Unwinder *unwinder, uint32_t address, uint32_t exc_return, uint32_t ahead,
                    Registers *registers)
{
    struct firmprof_exception_frame frame;
    if (address % 4 ||
        !halted_words(&unwinder->memory, address, (uint32_t *)&frame, sizeof frame / 4, ahead) ||
        !(frame.xpsr & XPSR_THUMB) || frame.pc & 1 || !unwind_is_code(unwinder, frame.pc))
        return false;
    memcpy(registers->r, frame.r0_to_r3, sizeof frame.r0_to_r3);
    registers->r[12] = frame.r12;
    registers->r[13] = address + firmprof_exception_frame_bytes(exc_return, frame.xpsr);
    registers->r[14] = frame.lr;
    registers->pc = frame.pc;
    registers->status = frame.xpsr;
    /* Armv7-M has no such bit, and reads it as 0. */
    if ((exc_return & (FIRMPROF_EXC_SECURE_STACK | FIRMPROF_EXC_NO_FPU_STATE)) ==
            FIRMPROF_EXC_SECURE_STACK &&
        halted_word(&unwinder->memory, FPCCR, 0) & FPCCR_TREAT_AS_SECURE)
        registers->r[13] += 64;
    return true;
}

static bool leave_cortex_m(Unwinder *unwinder, struct firmprof_frame entry, Registers *registers)
{
    uint32_t exc_return = entry.address;
    bool on_psp = exc_return & FIRMPROF_EXC_PROCESS_STACK;
    uint32_t address = on_psp ? registers->psp : entry.sp;
    if (!firmprof_is_exc_return(exc_return) || firmprof_exception_crosses_security(exc_return) ||
        (on_psp && !address &&
         !registers_read_one(unwinder->memory.remote, unwinder->layout, REGISTER_PSP, &address)))
        return false;
    address += exc_return & FIRMPROF_EXC_NO_CALLEE_STATE ? 0 : 40;
    return unwind_stacked(unwinder, address, exc_return, address + READ_AHEAD, registers);
}

static bool leave_riscv(Unwinder *unwinder, struct firmprof_frame entry, Registers *registers)
{
    TrapFrame frame;
    if (!trap_frame_at(unwinder->image, entry.address, &frame))
        return false;
    uint32_t sp = entry.sp + frame.size;
    for (unsigned i = 0; i < G_N_ELEMENTS(frame.depth); i++)
        if (frame.depth[i] || frame.lost >> i & 1)
            registers->r[i] =
                frame.depth[i] ? halted_word(&unwinder->memory, sp - frame.depth[i], 0) : 0;
    registers->r[2] = sp;
    registers->pc = registers->r[TRAP_PC];
    return (frame.depth[TRAP_PC] || registers_read_one(unwinder->memory.remote, unwinder->layout,
                                                       REGISTER_MEPC, &registers->pc)) &&
           unwind_is_code(unwinder, registers->pc);
}

/* The frame pointers are as the handler's outermost function found them, or 0. */
static void restore_frame_pointers(Unwinder *unwinder, const Walk *walk, Registers *registers)
{
    Reads reads = {0};
    struct firmprof_target target = target_of(unwinder, registers, &(StackBounds){0}, &reads);
    struct firmprof_stack stack = {0};
    struct firmprof_frame frames[WALK_MAX_DEPTH + 1] = {run_walker(&target, &stack)};
    memcpy(frames + 1, stack.frames, stack.depth * sizeof *frames);
    frames[stack.depth].sp = target.sp;
    bool popped = firmprof_is_exc_return(walk->last.address);
    for (unsigned column = 0; column < (popped ? 2 : 1); column++)
        registers->r[firmprof_cpu_frame_pointer(unwinder->cpu, column)] =
            firmprof_walk_frame_pointer(&target, unwinder->table, unwinder->cpu, frames + !popped,
                                        frames + stack.depth, column);
}

bool unwind_exception(Unwinder *unwinder, const Walk *walk, Registers *registers)
{
    if (walk->end != FIRMPROF_END_INTERRUPT ||
        (unwinder->cpu != FIRMPROF_CPU_CORTEX_M && unwinder->cpu != FIRMPROF_CPU_RISCV))
        return false;
    restore_frame_pointers(unwinder, walk, registers);
    return unwinder->cpu == FIRMPROF_CPU_RISCV ? leave_riscv(unwinder, walk->last, registers)
                                               : leave_cortex_m(unwinder, walk->last, registers);
}
