/* What the scheduler's RV32 parts share. One source of a program includes it. */
#pragma once

#include <board.h>

#include "cpu.h"

#define EACH_REGISTER(operation)                                                                   \
    ".irp n, 1, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, "   \
    "26, 27, 28, 29, 30, 31\n" operation " x\\n, 4 * \\n(sp)\n.endr\n"

void cpu_yield(void)
{
    __asm__ volatile("ecall" ::: "memory");
}

uint32_t cpu_mask(void)
{
    return board_mask();
}

void cpu_unmask(uint32_t state)
{
    board_unmask(state);
}
