/* Keeps cores that start together from both setting a link up, which would cost the first its
 * packets. This is Burns's lock, which needs no atomic instruction. No sampler takes it. */
#ifndef FIRMPROF_TRANSPORT_OPENING_H
#define FIRMPROF_TRANSPORT_OPENING_H

#include "../contract/arch.h"

static volatile bool firmprof_opening[FIRMPROF_CORES];

/* Returns what firmprof_opening_end takes. */
FIRMPROF_INLINE uint32_t firmprof_opening_begin(void)
{
    if (FIRMPROF_CORES == 1)
        return 0;
    uint32_t mask = firmprof_arch_mask();
    unsigned core = firmprof_arch_core();
    for (unsigned other = 0; other < FIRMPROF_CORES;) {
        firmprof_opening[core] = true;
        firmprof_arch_fence();
        if (other == core || !firmprof_opening[other]) {
            other++;
        } else if (other < core) {
            firmprof_opening[core] = false;
            while (firmprof_opening[other])
                continue;
            other = 0;
        }
    }
    firmprof_arch_fence();
    return mask;
}

FIRMPROF_INLINE void firmprof_opening_end(uint32_t mask)
{
    if (FIRMPROF_CORES == 1)
        return;
    firmprof_arch_fence();
    firmprof_opening[firmprof_arch_core()] = false;
    firmprof_arch_unmask(mask);
}

#endif
