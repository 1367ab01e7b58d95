/* Binds the windowed walker to the sampler. */
#ifndef FIRMPROF_ARCH_XTENSA_WALK_H
#define FIRMPROF_ARCH_XTENSA_WALK_H

#include "../../../common/walk_windowed.h"

FIRMPROF_INLINE void firmprof_arch_walk(struct firmprof_stack *stack,
                                        const struct firmprof_target *target,
                                        const struct firmprof_table *table,
                                        struct firmprof_frame frame, uint32_t stack_top)
{
    firmprof_walk_windowed(stack, target, table, frame, stack_top, target->registers->ps,
                           target->registers->live, XCHAL_NUM_AREGS / 4);
}

#endif
