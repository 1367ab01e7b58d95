/* What a Cortex-M core stacks when it takes an exception (Armv7-M B1.5.6 to B1.5.8, and Armv8-M).
 */
#ifndef FIRMPROF_COMMON_EXCEPTION_FRAME_H
#define FIRMPROF_COMMON_EXCEPTION_FRAME_H

#include <stdbool.h>
#include <stdint.h>

#include "inline.h"

struct firmprof_exception_frame {
    uint32_t r0_to_r3[4];
    uint32_t r12, lr, pc, xpsr;
};

enum {
    FIRMPROF_EXC_TAKEN_SECURE = 1 << 0,
    FIRMPROF_EXC_PROCESS_STACK = 1 << 2,
    FIRMPROF_EXC_NO_FPU_STATE = 1 << 4,
    FIRMPROF_EXC_NO_CALLEE_STATE = 1 << 5, /* else 10 words lie below the frame */
    FIRMPROF_EXC_SECURE_STACK = 1 << 6,
    FIRMPROF_XPSR_EXCEPTION = 0x1FF,
    FIRMPROF_XPSR_PADDED = 1 << 9
};

/* What non-secure code returns to when secure code called it. Bit 0 varies. */
#define FIRMPROF_FNC_RETURN 0xFEFFFFFEu

FIRMPROF_INLINE bool firmprof_is_exc_return(uint32_t address)
{
    return address >= 0xFFFFFF80u;
}

/* Whether the interrupted code ran in the other security state, whose stack is not ours to read. */
FIRMPROF_INLINE bool firmprof_exception_crosses_security(uint32_t exc_return)
{
    return !(exc_return & FIRMPROF_EXC_SECURE_STACK) != !(exc_return & FIRMPROF_EXC_TAKEN_SECURE);
}

/* From the frame to the interrupted stack pointer. */
FIRMPROF_INLINE uint32_t firmprof_exception_frame_bytes(uint32_t exc_return, uint32_t xpsr)
{
    return (exc_return & FIRMPROF_EXC_NO_FPU_STATE ? 32u : 104u) +
           ((xpsr & FIRMPROF_XPSR_PADDED) >> 7);
}

#endif
