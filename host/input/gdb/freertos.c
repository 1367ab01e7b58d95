/* FreeRTOS, on one core or several, and ESP-IDF's variant. */
#include "common/exception_frame.h"
#include "input/gdb/kernel.h"

#define MOST_TASKS 1024
#define WAITING_LISTS 3
#define MOST_PRIORITIES 256

typedef struct {
    Kernel kernel;
    uint32_t current, cores, started, ended;
    Member saved, low, top, priority, container;
    struct firmprof_range ready_lists;
    uint32_t waiting_lists[WAITING_LISTS];
    uint32_t list_size, list_end, item_next, item_owner;
} FreeRtos;

static uint32_t current(const Kernel *kernel, Unwinder *unwinder, unsigned core)
{
    const FreeRtos *os = (const FreeRtos *)kernel;
    if (kernel->asked.size <= KERNEL_NEARBY_BYTES)
        halted_word(&unwinder->memory, kernel->asked.start,
                    kernel->asked.start + kernel->asked.size);
    /* The kernel names a current task long before it runs one. */
    if (core >= os->cores || (os->started && !halted_word(&unwinder->memory, os->started, 0)))
        return 0;
    return halted_word(&unwinder->memory, os->current + 4 * core, 0);
}

static void describe(const Kernel *kernel, const uint8_t *bytes, KernelTask *task)
{
    const FreeRtos *os = (const FreeRtos *)kernel;
    task->saved = kernel_value(kernel, bytes, os->saved);
    task->stack.low = kernel_value(kernel, bytes, os->low);
    task->stack.top = kernel_value(kernel, bytes, os->top);
    task->idle = !kernel_value(kernel, bytes, os->priority) &&
                 !g_ascii_strncasecmp(task->name, "IDLE", 4) && strlen(task->name) <= 5;
    uint32_t container = kernel_value(kernel, bytes, os->container);
    task->alive = container && container != os->ended;
    task->ready = container - os->ready_lists.start < os->ready_lists.size;
}

/* A list that is being changed may lead anywhere. */
static void list_one(const FreeRtos *os, HaltedMemory *memory, uint32_t list, uint32_t ahead,
                     GArray *blocks)
{
    uint32_t count = halted_word(memory, list, ahead), end = list + os->list_end;
    uint32_t item = halted_word(memory, end + os->item_next, ahead);
    for (; count && item && item != end && blocks->len < MOST_TASKS; count--) {
        uint32_t next = halted_word(memory, item + os->item_next, item + os->item_owner + 4);
        uint32_t block = halted_word(memory, item + os->item_owner, 0);
        g_array_append_val(blocks, block);
        item = next;
    }
}

static void list(const Kernel *kernel, Unwinder *unwinder, GArray *blocks)
{
    const FreeRtos *os = (const FreeRtos *)kernel;
    struct firmprof_range ready = os->ready_lists;
    for (uint32_t at = 0; at < ready.size; at += os->list_size)
        list_one(os, &unwinder->memory, ready.start + at, ready.start + ready.size, blocks);
    for (const uint32_t *at = os->waiting_lists; at != os->waiting_lists + WAITING_LISTS; at++)
        if (*at)
            list_one(os, &unwinder->memory, *at, *at + os->list_size, blocks);
}

/* Each port pushes its own words below the CPU's frame, and no type describes them. */
static bool saved_cortex_m(Unwinder *unwinder, const KernelTask *task, const uint32_t *words,
                           Registers *registers)
{
    static const struct {
        int r4, exc_return, count;
    } ports[] = {
        {0, 8, 9},  /* CM4F, CM7 */
        {1, 0, 9},  /* CM0 since V11 */
        {2, 1, 10}, /* CM23, CM33, CM55: after PSPLIM */
        {3, 2, 11}, /* the same with TrustZone: after the secure context too */
        {0, -1, 8}, /* CM3, and the older CM0 */
    };
    const uint32_t thread_on_psp = 0xFFFFFF8C;
    for (size_t i = 0; i < G_N_ELEMENTS(ports); i++) {
        uint32_t exc_return = ports[i].exc_return < 0 ? 0xFFFFFFFD : words[ports[i].exc_return];
        uint32_t frame = task->saved + 4 * (uint32_t)ports[i].count +
                         (exc_return & FIRMPROF_EXC_NO_FPU_STATE ? 0u : 64u);
        if ((exc_return & thread_on_psp) == thread_on_psp &&
            unwind_stacked(unwinder, frame, exc_return, 0, registers) &&
            !unwind_exception_number(unwinder, registers)) {
            memcpy(registers->r + 4, words + ports[i].r4, 8 * sizeof *words);
            return true;
        }
    }
    return false;
}

static bool saved_riscv(const Unwinder *unwinder, uint32_t saved, const uint32_t *words,
                        Registers *registers)
{
    registers->pc = words[0];
    if (words[2] - saved - 1 < 256) { /* ESP-IDF: every register, by its number */
        memcpy(registers->r + 1, words + 1, 31 * sizeof *words);
        return true;
    }
    /* Since V11.2, mstatus comes before ra. A stack pointer is a multiple of 16. */
    const uint32_t *ra = words + (unwind_is_code(unwinder, words[1]) || !words[1] ? 1 : 2);
    registers->r[1] = ra[0];
    memcpy(registers->r + 5, ra + 1, 27 * sizeof *words);
    registers->r[2] = (saved + 4 * 31) & ~7u;
    return registers->r[2] % 16 == 0;
}

/* ARM_CA9: a flag and perhaps the FPU's state, the critical nesting, r0 to r12, lr, pc and CPSR. */
static bool saved_armv7a(Unwinder *unwinder, uint32_t saved, bool has_fpu, Registers *registers)
{
    uint32_t words[16], at = saved + 4 * (has_fpu ? 67u : 2u);
    if (!halted_words(&unwinder->memory, at, words, 16, 0))
        return false;
    memcpy(registers->r, words, 13 * sizeof *words);
    registers->r[13] = at + (uint32_t)sizeof words;
    registers->r[14] = words[13];
    registers->pc = words[14];
    return true;
}

/* The first word is 0 if the task gave way by calling vPortYield, whose frame this then is. */
static bool saved_xtensa(const Unwinder *unwinder, uint32_t saved, const uint32_t *words,
                         Registers *registers)
{
    kernel_xtensa_registers(words + 1, registers);
    if (words[0])
        return true;
    const Symbol *yield = image_symbol(unwinder->image, "vPortYield");
    registers->pc = yield ? (uint32_t)yield->address + 3 : 0;
    registers->r[0] = words[1];
    registers->r[1] = saved;
    return unwinder->cpu == FIRMPROF_CPU_XTENSA_WINDOWED;
}

static bool saved_registers(Unwinder *unwinder, const KernelTask *task, Registers *registers)
{
    uint32_t words[32];
    uint32_t count = unwinder->cpu == FIRMPROF_CPU_CORTEX_M ? 11 : 32;
    if (!halted_words(&unwinder->memory, task->saved, words, count, kernel_stack_ahead(task)))
        return false;
    switch (unwinder->cpu) {
    case FIRMPROF_CPU_CORTEX_M:
        return saved_cortex_m(unwinder, task, words, registers);
    case FIRMPROF_CPU_RISCV:
        return saved_riscv(unwinder, task->saved, words, registers);
    case FIRMPROF_CPU_ARMV7A:
        return saved_armv7a(unwinder, task->saved, words[0], registers);
    default:
        return saved_xtensa(unwinder, task->saved, words, registers);
    }
}

static uint32_t offset_of(const Type *type, const char *path)
{
    uint64_t offset = 0;
    types_member(type, path, &offset, &(Type){0});
    return (uint32_t)offset;
}

static uint32_t address_of(const Image *image, const char *variable)
{
    uint64_t address = 0;
    return types_variable(image, variable, &address, &(Type){0}) ? (uint32_t)address : 0;
}

static void find_lists(FreeRtos *os, const Image *image, const Type *block)
{
    uint64_t address, offset;
    Type lists, one, item;
    if (!types_variable(image, "pxReadyTasksLists", &address, &lists) ||
        !types_target(&lists, &one) || !types_member(block, "xStateListItem", &offset, &item) ||
        lists.length > MOST_PRIORITIES || one.size > 256)
        return;
    os->ready_lists =
        (struct firmprof_range){(uint32_t)address, (uint32_t)(lists.length * one.size)};
    os->waiting_lists[0] = address_of(image, "xDelayedTaskList1");
    os->waiting_lists[1] = address_of(image, "xDelayedTaskList2");
    os->waiting_lists[2] = address_of(image, "xSuspendedTaskList");
    os->list_size = (uint32_t)one.size;
    os->list_end = offset_of(&one, "xListEnd");
    os->item_next = offset_of(&item, "pxNext");
    os->item_owner = offset_of(&item, "pvOwner");
    os->container = kernel_member(&os->kernel, block, "xStateListItem.pxContainer");
    if (!os->container.size) /* its name with configENABLE_BACKWARD_COMPATIBILITY */
        os->container = kernel_member(&os->kernel, block, "xStateListItem.pvContainer");
}

Kernel *kernel_freertos(const Image *image)
{
    uint64_t address;
    Type type, block;
    if (!types_variable(image, "pxCurrentTCBs", &address, &type) &&
        !types_variable(image, "pxCurrentTCB", &address, &type))
        return NULL;
    FreeRtos os = {{current, describe, list, .saved_registers = saved_registers},
                   (uint32_t)address,
                   .cores = type.kind == TYPE_ARRAY ? (uint32_t)type.length : 1};
    Type pointer = type;
    if ((type.kind == TYPE_ARRAY && !types_target(&type, &pointer)) ||
        !types_target(&pointer, &block))
        return NULL;
    os.started = address_of(image, "xSchedulerRunning");
    uint32_t other = os.started ? os.started : os.current, low = MIN(other, os.current);
    os.kernel.asked = (struct firmprof_range){low, MAX(other + 4, os.current + 4 * os.cores) - low};
    os.ended = address_of(image, "xTasksWaitingTermination");
    os.kernel.name = kernel_member(&os.kernel, &block, "pcTaskName");
    os.saved = kernel_member(&os.kernel, &block, "pxTopOfStack");
    os.low = kernel_member(&os.kernel, &block, "pxStack");
    os.top = kernel_member(&os.kernel, &block, "pxEndOfStack");
    os.priority = kernel_member(&os.kernel, &block, "uxPriority");
    find_lists(&os, image, &block);
    return os.low.size ? g_memdup2(&os, sizeof os) : NULL;
}
