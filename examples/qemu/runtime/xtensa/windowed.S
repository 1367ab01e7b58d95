/* The de212 with the windowed ABI: reset, traps and the window handlers. */
#include "assembly.inc"

#define WINDOWS_ON 0x40020 /* and the user vector */

    .section .vectors, "ax"
    j     Reset_Handler

    .section .vectors.code, "ax"
    .balign 4
FUNCTION(Reset_Handler)
    movi  a1, board_vectors
    wsr   a1, vecbase
    movi  a4, board_run
/* Calls a4 on an empty stack. */
.Lafresh:
    rsr   a2, windowbase
    ssl   a2
    movi  a2, 1
    sll   a2, a2
    wsr   a2, windowstart
    movi  a0, 0
    movi  a1, __StackTop - 16
    movi  a2, WINDOWS_ON | 15
    wsr   a2, ps
    rsync
    callx4 a4
END(Reset_Handler)

    .balign 4
FUNCTION(board_exception)
    movi  a4, board_crash
    j     .Lafresh
END(board_exception)

    .balign 4
FUNCTION(board_sampler_vector)
    movi  a0, firmprof_timer_interrupt
    jx    a0
END(board_sampler_vector)

/* Moves the 32 registers but a0 between the windows and the frame at a0. The frame's address goes
 * from window to window in a12. */
.macro each operation, base, numbers:vararg
    .irp  n, \numbers
    \operation a\n, a0, 4 * (\base + \n)
    .endr
.endm

/* The handler gets the registers to itself, and a stack whose end says "interrupt". */
    .balign 4
FUNCTION(board_alarm_entry)
    addmi a0, a1, -256
    each  s32i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    mov   a12, a0
    rotw  3
    each  s32i, 12, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    mov   a12, a0
    rotw  3
    each  s32i, 24, 4, 5, 6, 7
    rotw  2
    rsr   a2, excsave1
    s32i  a2, a0, 0
    rsr   a2, epc1
    rsr   a3, sar
    rsr   a4, ps
    rsr   a5, windowstart
    each  s32i, 32, 2, 3, 4, 5
    rsr   a2, windowbase
    ssl   a2
    movi  a2, 1
    sll   a3, a2
    wsr   a3, windowstart
    mov   a1, a0
    mov   a0, a2
    movi  a2, WINDOWS_ON | 1
    wsr   a2, ps
    rsync
    movi  a4, board_irq
    callx4 a4
    mov   a0, a1
    each  l32i, 32, 2, 3, 4, 5
    wsr   a4, ps
    rsync
    wsr   a2, epc1
    wsr   a3, sar
    wsr   a5, windowstart
    mov   a12, a0
    rotw  3
    mov   a12, a0
    rotw  3
    each  l32i, 24, 4, 5, 6, 7
    rotw  -3
    each  l32i, 12, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    rotw  -3
    each  l32i, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0
    rfe
END(board_alarm_entry)

/* `movsp` found its caller spilled. Fills it, as a return would, and lets `movsp` run again. */
    .balign 4
FUNCTION(board_alloca)
    rsr   a0, windowbase
    rotw  -1
    slli  a4, a4, 8
    rsr   a2, ps
    movi  a3, ~0xF00
    and   a2, a2, a3
    or    a2, a2, a4
    wsr   a2, ps /* the window that rfwu goes back to */
    rsync
    rsr   a4, excsave1
    bbci  a4, 31, 1f
    rotw  -1
    bbci  a8, 30, 2f
    rotw  -1
    j     board_underflow12
1:  j     board_underflow4
2:  j     board_underflow8
END(board_alloca)

/* Moves a frame of `size` registers: four below its callee's stack pointer, the rest below its
 * caller's save area. `link` is a register that is free for that caller's stack pointer. */
.macro window operation, size, callee, link
    .irp  n, 0, 1, 2, 3
    \operation a\n, \callee, 4 * \n - 16
    .endr
    .if   \size > 4
    l32e  \link, a1, -12
    .irp  n, 4, 5, 6, 7, 8, 9, 10, 11
    .if   \n < \size
    \operation a\n, \link, 4 * (\n - \size) - 16
    .endif
    .endr
    .endif
.endm

.macro handlers offset, size, callee, last
    .org  \offset
FUNCTION(board_overflow\size)
    window s32e, \size, \callee, a0
    rfwo
END(board_overflow\size)
    .org  \offset + 0x40
FUNCTION(board_underflow\size)
    window l32e, \size, \callee, \last
    rfwu
END(board_underflow\size)
.endm

    .section .vectors.table, "ax"
    .balign 1024
board_vectors:
    handlers 0x000, 4, a5, a3
    handlers 0x080, 8, a9, a7
    handlers 0x100, 12, a13, a11

    .org  0x1C0
FUNCTION(board_level3)
    wsr   a0, excsave3
    j     board_sampler_vector
END(board_level3)

    .org  0x240
FUNCTION(board_level5)
    wsr   a0, excsave5
    j     board_sampler_vector
END(board_level5)

    .org  0x340
FUNCTION(board_level1)
    wsr   a0, excsave1
    rsr   a0, exccause
    bnei  a0, 4, 1f
    j     board_alarm_entry
1:  bnei  a0, 5, 2f
    j     board_alloca
2:  j     board_exception
END(board_level1)

    .org  0x3C0
    j     board_exception
