/* The lx106 with the call0 ABI: reset and traps. */
#include "assembly.inc"

    .section .vectors, "ax"
    j     Reset_Handler

    .section .vectors.code, "ax"
    .balign 4
FUNCTION(Reset_Handler)
    movi  a1, board_vectors
    wsr   a1, vecbase
    movi  a1, 0x2F /* user vector, every level masked */
    wsr   a1, ps
    rsync
    movi  a1, __StackTop
    movi  a0, board_run
    callx0 a0
END(Reset_Handler)

    .balign 4
FUNCTION(board_level1)
    rsr   a0, exccause
    bnei  a0, 4, board_exception
    movi  a0, board_level1_handler
    l32i  a0, a0, 0
    jx    a0
END(board_level1)

/* With no semihosting, `simcall` is illegal and is stepped over. Any other trap ends the run. */
    .balign 4
FUNCTION(board_exception)
    rsr   a0, epc1
    l8ui  a0, a0, 1
    addi  a0, a0, -0x51
    bnez  a0, 1f
    rsr   a0, epc1
    addi  a0, a0, 3
    wsr   a0, epc1
    rsr   a0, excsave1
    rfe
1:  movi  a1, 0x2F
    wsr   a1, ps
    movi  a1, __StackTop
    movi  a0, board_crash
    callx0 a0
END(board_exception)

    .balign 4
FUNCTION(board_alarm_entry)
    addi  a1, a1, -64
    rsr   a0, excsave1
    .irp  n, 0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
    s32i  a\n, a1, 4 * \n
    .endr
    rsr   a2, epc1
    rsr   a3, sar
    rsr   a4, ps
    s32i  a2, a1, 48
    s32i  a3, a1, 52
    s32i  a4, a1, 56
    movi  a2, 0x21
    wsr   a2, ps
    rsync
    movi  a0, board_irq
    callx0 a0
    l32i  a2, a1, 48
    l32i  a3, a1, 52
    l32i  a4, a1, 56
    wsr   a4, ps
    wsr   a3, sar
    wsr   a2, epc1
    rsync
    .irp  n, 0, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
    l32i  a\n, a1, 4 * \n
    .endr
    addi  a1, a1, 64
    rfe
END(board_alarm_entry)

    .section .vectors.table, "ax"
    .balign 1024
FUNCTION(board_vectors)
    .org  0x50
    wsr   a0, excsave1
    j     board_level1
    .org  0x70
    j     board_exception
END(board_vectors)
