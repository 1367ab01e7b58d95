/* The timer's trap handler. It borrows 16 bytes of the interrupted stack, which may be a task's,
 * fills a struct firmprof_registers in static RAM, and runs the sampler on a stack below that. */
#ifndef FIRMPROF_ARCH_RISCV_ENTRY_H
#define FIRMPROF_ARCH_RISCV_ENTRY_H

#include "../assembly.h"

/* What a call may change, but a0. */
#ifdef __riscv_32e
#define FIRMPROF_RISCV_VOLATILE "1, 5, 6, 7, 11, 12, 13, 14, 15"
#else
#define FIRMPROF_RISCV_VOLATILE "1, 5, 6, 7, 11, 12, 13, 14, 15, 16, 17, 28, 29, 30, 31"
#endif

FIRMPROF_IN_SAMPLER __attribute__((naked, used, aligned(4))) void firmprof_timer_interrupt(void)
{
    /* clang-format off */
    __asm__ volatile(
        FIRMPROF_ASM_STACKS("128")
        "addi  sp, sp, -16\n"
        "sw    a0, 0(sp)\n"
        "la    a0, firmprof_sampler_stacks + .Lstack\n"
#if FIRMPROF_CORES > 1
        "sw    a1, 4(sp)\n"
        "csrr  a1, mhartid\n"
        "addi  a1, a1, -(" FIRMPROF_ASM(FIRMPROF_FIRST_HART) ")\n"
        ".irp n, 1, 2, 3, 4, 5, 6, 7\n"
        ".if \\n < " FIRMPROF_ASM(FIRMPROF_CORES) "\n"
        "beqz  a1, 1f\n"
        "addi  a1, a1, -1\n"
        "la    a0, firmprof_sampler_stacks + .Lstack + \\n * .Lblock\n"
        ".endif\n"
        ".endr\n"
        "1: lw a1, 4(sp)\n"
#endif
        ".irp n, 8, " FIRMPROF_RISCV_VOLATILE "\n"
        "sw    x\\n, 4 * \\n(a0)\n"
        ".endr\n"
        "lw    a1, 0(sp)\n"
        "sw    a1, 40(a0)\n"
        "addi  a1, sp, 16\n"
        "sw    a1, 8(a0)\n"
        "csrr  a1, mepc\n"
        "sw    a1, 0(a0)\n"
        "mv    sp, a0\n"
        "call  firmprof_sample\n"
        ".irp n, " FIRMPROF_RISCV_VOLATILE ", 10, 2\n"
        "lw    x\\n, 4 * \\n(sp)\n"
        ".endr\n"
        "mret\n");
    /* clang-format on */
}

/* Your timer's entry in a vectored trap table, if the start-up code leaves it weak. */
#ifdef FIRMPROF_TIMER_HANDLER
void FIRMPROF_TIMER_HANDLER(void) __attribute__((alias("firmprof_timer_interrupt")));
#endif

#endif
