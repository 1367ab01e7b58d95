/* For a CPU whose traps have no number to read and no special return address. A handler's stack
 * ends by the table's rule for its entry code. */
#ifndef FIRMPROF_ARCH_PLAIN_TRAPS_H
#define FIRMPROF_ARCH_PLAIN_TRAPS_H

#include "../contract/arch.h"

FIRMPROF_INLINE uint32_t firmprof_arch_interrupt(const struct firmprof_registers *registers)
{
    (void)registers;
    return 0;
}

FIRMPROF_INLINE enum firmprof_end firmprof_arch_ends(const struct firmprof_registers *registers,
                                                     uint32_t address)
{
    (void)registers;
    (void)address;
    return FIRMPROF_END_COUNT;
}

#endif
