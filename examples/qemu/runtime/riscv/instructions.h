/* QEMU's minstret counts nanoseconds, of which an instruction takes a power of two. */
#ifndef BOARD_RISCV_INSTRUCTIONS_H
#define BOARD_RISCV_INSTRUCTIONS_H

#include <stdint.h>

/* Instructions in 2^32 nanoseconds, found at start-up. */
extern uint32_t board_pace;

static inline __attribute__((always_inline, no_instrument_function)) uint64_t
board_instructions(void)
{
    for (;;) {
        uint32_t high, low, again;
        __asm__ volatile("csrr %0, minstreth\n\tcsrr %1, minstret\n\tcsrr %2, minstreth"
                         : "=r"(high), "=r"(low), "=r"(again));
        if (high == again)
            return (uint64_t)high * board_pace + ((uint64_t)low * board_pace >> 32);
    }
}

#endif
