/* Xtensa's register windows (Xtensa ISA Reference Manual, 4.7.1 and 8.1). */
#ifndef FIRMPROF_COMMON_WINDOWS_H
#define FIRMPROF_COMMON_WINDOWS_H

#include <stdint.h>

#include "inline.h"

enum {
    FIRMPROF_SAVE_AREA = 16, /* bytes below a stack pointer, for the caller's a0 to a3 */
    FIRMPROF_PS_EXCM = 1 << 4,
    FIRMPROF_PS_CALLINC_SHIFT = 16,
    FIRMPROF_OPCODE_ENTRY = 0x36,

    /* No call leaves these in a0. Start-up code sets the first, and a trap's entry the second. */
    FIRMPROF_LINK_ROOT = 0,
    FIRMPROF_LINK_INTERRUPT = 1
};

/* WINDOWSTART, turned so that bit n says whether a frame starts 4n registers after the current a0.
 */
FIRMPROF_INLINE uint32_t firmprof_windows_live(uint32_t start, uint32_t base, unsigned quads)
{
    return (start | start << quads) >> base;
}

#endif
