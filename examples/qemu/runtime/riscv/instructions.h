/* QEMU's minstret counts nanoseconds. Reads in a row show how many an instruction takes, unless an
 * interrupt or the other hart comes between them. */
#ifndef BOARD_RISCV_INSTRUCTIONS_H
#define BOARD_RISCV_INSTRUCTIONS_H

#include <stdint.h>

static inline __attribute__((always_inline, no_instrument_function)) uint64_t
board_instructions(void)
{
    uint32_t high, low, next, last, again;
    do /* NOLINT(bugprone-infinite-loop): the assembly writes both */
        __asm__ volatile("csrr %0, minstreth\n\tcsrr %1, minstret\n\t"
                         "csrr %2, minstret\n\tcsrr %3, minstret\n\tcsrr %4, minstreth"
                         : "=r"(high), "=r"(low), "=r"(next), "=r"(last), "=r"(again));
    while (high != again || next - low != last - next);
    uint32_t step = next - low;
    return (uint64_t)(high / step) << 32 | (high * (-step / step + 1) + low / step);
}

#endif
