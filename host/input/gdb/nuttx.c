/* NuttX, on one core or several. */
#include "common/exception_frame.h"
#include "input/gdb/kernel.h"

#define MOST_TASKS 1024

typedef struct {
    Kernel kernel;
    uint32_t current, cores;
    Member pid, state, saved, low, size, top;
    bool saved_inside; /* older releases keep the registers in the block itself */
    int64_t running;   /* the value of `state` */
} NuttX;

static uint32_t current(const Kernel *kernel, Unwinder *unwinder, unsigned core)
{
    const NuttX *os = (const NuttX *)kernel;
    return core < os->cores ? halted_word(&unwinder->memory, os->current + 4 * core, 0) : 0;
}

static void describe(const Kernel *kernel, const uint8_t *bytes, KernelTask *task)
{
    const NuttX *os = (const NuttX *)kernel;
    uint32_t size = kernel_value(kernel, bytes, os->size);
    uint32_t low = kernel_value(kernel, bytes, os->low), top = kernel_value(kernel, bytes, os->top);
    task->stack = low ? (StackBounds){low, .top = low + size}
                      : (StackBounds){top ? top - size : 0, .top = top};
    task->number = kernel_value(kernel, bytes, os->pid);
    task->saved =
        os->saved_inside ? task->block + os->saved.offset : kernel_value(kernel, bytes, os->saved);
    task->idle = task->number < os->cores;
    task->alive = kernel_value(kernel, bytes, os->state) != 0;
    task->ready = kernel_value(kernel, bytes, os->state) == os->running;
}

/* g_pidhash points to g_npidhash pointers, or in older releases is an array of {tcb, pid}. */
static void list(const Kernel *kernel, Unwinder *unwinder, GArray *blocks)
{
    (void)kernel;
    uint64_t address, length_at, offset = 0;
    Type table, entry;
    if (!types_variable(unwinder->image, "g_pidhash", &address, &table) ||
        !types_target(&table, &entry))
        return;
    uint32_t start = (uint32_t)address, count = (uint32_t)table.length, step = (uint32_t)entry.size;
    if (table.kind == TYPE_POINTER &&
        types_variable(unwinder->image, "g_npidhash", &length_at, &(Type){0})) {
        start = halted_word(&unwinder->memory, start, 0);
        count = start ? halted_word(&unwinder->memory, (uint32_t)length_at, 0) : 0;
    }
    types_member(&entry, "tcb", &offset, &(Type){0});
    count = MIN(count, MOST_TASKS);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t block = halted_word(&unwinder->memory, start + i * step + (uint32_t)offset,
                                     start + count * step);
        if (block)
            g_array_append_val(blocks, block);
    }
}

/* The SP, an interrupt mask, r4 to r11, more that depends on the configuration, the CPU's frame. */
static bool saved_cortex_m(Unwinder *unwinder, const KernelTask *task, Registers *registers)
{
    enum {
        FIRST = 10,
        LAST = 48
    };
    uint32_t words[FIRST], ahead = kernel_stack_ahead(task);
    if (!halted_words(&unwinder->memory, task->saved, words, FIRST, ahead))
        return false;
    for (uint32_t i = FIRST; i <= LAST; i++) {
        if (unwind_stacked(unwinder, task->saved + 4 * i, FIRMPROF_EXC_NO_FPU_STATE, ahead,
                           registers) &&
            !unwind_exception_number(unwinder, registers)) {
            memcpy(registers->r + 4, words + 2, 8 * sizeof *words);
            registers->r[13] = words[0];
            return true;
        }
    }
    return false;
}

/* Any FPU state, SP, LR, r0 to r12, PC and CPSR. That SP, which points just past them, tells how
 * much FPU state there is. */
static bool saved_armv7a(Unwinder *unwinder, const KernelTask *task, Registers *registers)
{
    static const uint32_t fpu_words[] = {0, 33, 65};
    for (size_t i = 0; i < G_N_ELEMENTS(fpu_words); i++) {
        uint32_t words[17], at = task->saved + 4 * fpu_words[i];
        if (!halted_words(&unwinder->memory, at, words, 17, kernel_stack_ahead(task)) ||
            words[0] != at + sizeof words)
            continue;
        memcpy(registers->r, words + 2, 13 * sizeof *words);
        memcpy(registers->r + 13, words, 2 * sizeof *words);
        registers->pc = words[15];
        return true;
    }
    return false;
}

static bool saved_registers(Unwinder *unwinder, const KernelTask *task, Registers *registers)
{
    if (unwinder->cpu == FIRMPROF_CPU_CORTEX_M)
        return saved_cortex_m(unwinder, task, registers);
    if (unwinder->cpu == FIRMPROF_CPU_ARMV7A)
        return saved_armv7a(unwinder, task, registers);
    uint32_t words[32];
    if (!halted_words(&unwinder->memory, task->saved, words, 32, kernel_stack_ahead(task)))
        return false;
    if (unwinder->cpu == FIRMPROF_CPU_RISCV) {
        memcpy(registers->r, words, sizeof words);
        registers->pc = words[0];
    } else {
        kernel_xtensa_registers(words, registers);
    }
    return true;
}

Kernel *kernel_nuttx(const Image *image)
{
    /* Unlike the head of the ready list, g_running_tasks changes only as the context does. */
    uint64_t address, offset;
    Type type, block;
    if ((!types_variable(image, "g_running_tasks", &address, &type) &&
         !types_variable(image, "g_readytorun", &address, &type)) ||
        !types_named(image, "tcb_s", &block))
        return NULL;
    NuttX os = {{current, describe, list, .saved_registers = saved_registers},
                (uint32_t)address,
                type.kind == TYPE_ARRAY ? (uint32_t)type.length : 1,
                .running = -1};
    os.kernel.asked = (struct firmprof_range){os.current, 4 * os.cores};
    os.kernel.name = kernel_member(&os.kernel, &block, "name");
    os.pid = kernel_member(&os.kernel, &block, "pid");
    os.state = kernel_member(&os.kernel, &block, "task_state");
    os.saved = kernel_member(&os.kernel, &block, "xcp.regs");
    os.low = kernel_member(&os.kernel, &block, "stack_base_ptr");
    os.size = kernel_member(&os.kernel, &block, "adj_stack_size");
    os.top = kernel_member(&os.kernel, &block, "adj_stack_ptr");
    os.saved_inside = types_member(&block, "xcp.regs", &offset, &type) && type.kind == TYPE_ARRAY;
    if (types_named(image, "tstate_t", &type))
        types_enumerator(&type, "TSTATE_TASK_RUNNING", &os.running);
    return os.pid.size ? g_memdup2(&os, sizeof os) : NULL;
}
