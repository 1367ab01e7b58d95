/* What the kernels' ports share: telling tasks apart, and where their stacks end. */
#ifndef FIRMPROF_OS_IDENTITY_H
#define FIRMPROF_OS_IDENTITY_H

#include "../../common/stream.h"
#include "../contract/os.h"

typedef uint32_t __attribute__((may_alias)) firmprof_any_word;

/* An id from a number that the kernel may reuse, and the task's whole name buffer, which must be
 * word-aligned. So a new task cannot pass for a deleted one, even if the host misses its name. */
FIRMPROF_INLINE uint32_t firmprof_task_id(uint32_t number, const void *name, size_t bytes)
{
    uint32_t id = number;
#pragma GCC unroll 8
    for (size_t i = 0; i < bytes / 4; i++)
        id = firmprof_mix(id ^ id >> 15) + ((const firmprof_any_word *)name)[i];
    for (size_t i = bytes / 4 * 4; i < bytes; i++)
        id = firmprof_mix(id) + ((const uint8_t *)name)[i];
    return id ? id : 1;
}

/* The interrupted stack pointer, or 0 if it is another security state's. */
FIRMPROF_INLINE uint32_t firmprof_interrupted_sp(const struct firmprof_registers *registers)
{
    struct firmprof_frame frame;
    return firmprof_arch_frame(registers, &frame) == FIRMPROF_END_COUNT ? frame.sp : 0;
}

FIRMPROF_INLINE bool firmprof_is_on_stack(const struct firmprof_task *task, uint32_t sp)
{
    return sp - task->stack.start <= task->stack.size;
}

/* `task->id` if this code runs on the task's stack, as a handler with its own does not; else 0. */
FIRMPROF_INLINE uint32_t firmprof_id_if_caller(const struct firmprof_task *task)
{
    char local;
    return firmprof_is_on_stack(task, (uint32_t)(uintptr_t)&local) ? task->id : 0;
}

/* Clang gives an entry function that never returns no frame, so its callees empty the stack too. */
FIRMPROF_IN_SAMPLER FIRMPROF_COLD static bool firmprof_is_frameless_caller(uint32_t address)
{
    const unsigned shift = firmprof_cpu_shift(FIRMPROF_CPU);
    const struct firmprof_rule *rule =
        firmprof_table_find(firmprof_table_get(), shift, address - (1u << shift));
    return rule && rule->how == FIRMPROF_HOW_NO_RETURN && !rule->frame_words;
}

/* For a kernel that starts a task with its stack pointer at the top of `task->stack`. */
FIRMPROF_INLINE bool firmprof_leaves_stack_empty(const struct firmprof_task *task,
                                                 struct firmprof_frame frame, uint32_t top)
{
    return frame.sp == top && task->stack.size && !firmprof_is_frameless_caller(frame.address);
}

#endif
