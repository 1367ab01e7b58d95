/* The interrupted code, as the walker sees it. */
#ifndef FIRMPROF_CORE_TARGET_H
#define FIRMPROF_CORE_TARGET_H

#include "../ports.h"

struct firmprof_target {
    const struct firmprof_registers *registers;
#if FIRMPROF_OS_TASKS
    struct firmprof_task task;
#endif
};

#if FIRMPROF_OS_TASKS
#define FIRMPROF_TASK_OF(target) (&(target)->task)
#else
static const struct firmprof_task firmprof_no_task = {0, {0, 0}, NULL};
#define FIRMPROF_TASK_OF(target) (&firmprof_no_task)
#endif

FIRMPROF_INLINE uint32_t firmprof_target_register(const struct firmprof_target *target,
                                                  unsigned number)
{
    return firmprof_arch_register(target->registers, number);
}

FIRMPROF_INLINE uint32_t firmprof_target_load(const struct firmprof_target *target,
                                              uint32_t address)
{
    (void)target;
    return *(const uint32_t *)(uintptr_t)address;
}

FIRMPROF_INLINE enum firmprof_end firmprof_target_ends(const struct firmprof_target *target,
                                                       struct firmprof_frame frame, uint32_t top)
{
    if (FIRMPROF_UNLIKELY(firmprof_os_is_exit(FIRMPROF_TASK_OF(target), frame, top)))
        return FIRMPROF_END_ROOT;
    return firmprof_arch_ends(target->registers, frame.address);
}

#include "../../common/walk.h"

#endif
