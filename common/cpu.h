/* The CPU families, and what the table, the walker and the stream need to know of each. */
#ifndef FIRMPROF_COMMON_CPU_H
#define FIRMPROF_COMMON_CPU_H

#include <stdint.h>

#include "inline.h"

/* The values are part of the stream format. */
enum firmprof_cpu {
    FIRMPROF_CPU_OTHER = 0, /* no walker: flat samples and call counts */
    FIRMPROF_CPU_CORTEX_M = 1,
    FIRMPROF_CPU_ARMV7A = 2,
    FIRMPROF_CPU_RISCV = 3,
    FIRMPROF_CPU_XTENSA_CALL0 = 4,
    FIRMPROF_CPU_XTENSA_WINDOWED = 5
};

/* Instructions start at multiples of 1 << shift bytes: one code unit. */
FIRMPROF_INLINE unsigned firmprof_cpu_shift(enum firmprof_cpu cpu)
{
    return cpu == FIRMPROF_CPU_CORTEX_M || cpu == FIRMPROF_CPU_ARMV7A || cpu == FIRMPROF_CPU_RISCV;
}

/* The register behind each of a rule's two frame-pointer columns. Only Arm uses column 1. */
FIRMPROF_INLINE unsigned firmprof_cpu_frame_pointer(enum firmprof_cpu cpu, unsigned column)
{
    if (cpu == FIRMPROF_CPU_RISCV)
        return 8;
    if (cpu == FIRMPROF_CPU_XTENSA_CALL0)
        return 15;
    return column ? 11 : 7;
}

#endif
