/* setjmp and longjmp, for callers that use call8, as GCC does. A jmp_buf holds the caller's a0 to
 * a7, the save area below its stack pointer, and where to go on. */
#include "assembly.inc"

/* Masks interrupts, with the old state in a4, and spills every window but this one. */
.macro spill
    rsil  a4, 15
    and   a12, a12, a12
    rotw  3
    and   a12, a12, a12
    rotw  3
    and   a4, a4, a4
    rotw  2
.endm

/* Copies four words. */
.macro copy from, from_offset, to, to_offset
    .irp  n, 0, 4, 8, 12
    l32i  a7, \from, \from_offset + \n
    s32i  a7, \to, \to_offset + \n
    .endr
.endm

    .text
    .balign 4
FUNCTION(setjmp)
    entry a1, 32
    spill
    addi  a5, a1, -16
    copy  a5, 0, a2, 0
    l32i  a5, a5, 4
    addi  a5, a5, -16
    copy  a5, 0, a2, 32
    l32i  a5, a5, 4
    addi  a5, a5, -32
    copy  a5, 0, a2, 16
    s32i  a0, a2, 48
    wsr   a4, ps
    rsync
    movi  a2, 0
    retw
END(setjmp)

/* This window becomes the caller's. `rfi` jumps and unmasks in one step, so no sample sees that. */
    .balign 4
FUNCTION(longjmp)
    entry a1, 32
    spill
    wsr   a4, eps2
    l32i  a5, a2, 48
    slli  a5, a5, 2
    movi  a6, 1 /* the top two bits of every code address */
    ssai  2
    src   a5, a6, a5
    wsr   a5, epc2
    mov   a10, a3
    moveqz a10, a6, a3
    l32i  a5, a2, 4
    addi  a5, a5, -16
    copy  a2, 32, a5, 0
    .irp  n, 0, 1, 3, 4, 5, 6, 7, 2
    l32i  a\n, a2, 4 * \n
    .endr
    rfi   2
END(longjmp)
