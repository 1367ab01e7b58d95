/* The timer's trap handler. It fills a struct firmprof_registers on the interrupted stack. */
#ifndef FIRMPROF_ARCH_RISCV_ENTRY_H
#define FIRMPROF_ARCH_RISCV_ENTRY_H

#ifdef __riscv_32e
#define FIRMPROF_RISCV_VOLATILE "1, 5, 6, 7, 10, 11, 12, 13, 14, 15"
#else
#define FIRMPROF_RISCV_VOLATILE "1, 5, 6, 7, 10, 11, 12, 13, 14, 15, 16, 17, 28, 29, 30, 31"
#endif

FIRMPROF_IN_SAMPLER __attribute__((naked, used, aligned(4))) void firmprof_timer_interrupt(void)
{
    /* clang-format off */
    __asm__ volatile(
        "addi  sp, sp, -128\n"
        ".irp n, 8, " FIRMPROF_RISCV_VOLATILE "\n"
        "sw    x\\n, 4 * \\n(sp)\n"
        ".endr\n"
        "csrr  a0, mepc\n"
        "sw    a0, 0(sp)\n"
        "addi  a0, sp, 128\n"
        "sw    a0, 8(sp)\n"
        "mv    a0, sp\n"
        "call  firmprof_sample\n"
        ".irp n, " FIRMPROF_RISCV_VOLATILE "\n"
        "lw    x\\n, 4 * \\n(sp)\n"
        ".endr\n"
        "addi  sp, sp, 128\n"
        "mret\n");
    /* clang-format on */
}

/* Your timer's entry in a vectored trap table, if the start-up code leaves it weak. */
#ifdef FIRMPROF_TIMER_HANDLER
void FIRMPROF_TIMER_HANDLER(void) __attribute__((alias("firmprof_timer_interrupt")));
#endif

#endif
