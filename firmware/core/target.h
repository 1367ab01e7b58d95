/* The interrupted code, as the walker sees it. */
#ifndef FIRMPROF_CORE_TARGET_H
#define FIRMPROF_CORE_TARGET_H

#include "../ports.h"

struct firmprof_target {
    const struct firmprof_registers *registers;
    const struct firmprof_task *task;
};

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
                                                       struct firmprof_frame frame)
{
    if (FIRMPROF_UNLIKELY(firmprof_os_is_exit(target->task, frame)))
        return FIRMPROF_END_ROOT;
    return firmprof_arch_ends(target->registers, frame.address);
}

#include "../../common/walk.h"

#endif
