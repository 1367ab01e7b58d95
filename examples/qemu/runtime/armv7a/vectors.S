/* Armv7-A: reset and exceptions. */
#include "assembly.inc"

#define FIQ 0x11
#define IRQ 0x12
#define SUPERVISOR 0x13
#define SYSTEM 0x1F

    .syntax unified
    .arm
    .section .vectors, "ax"
    .balign 32
FUNCTION(board_vectors)
    b     Reset_Handler
    b     board_unexpected
    b     board_no_host
    b     board_unexpected
    b     board_unexpected
    b     board_unexpected
    b     firmprof_irq_vector
    b     firmprof_timer_interrupt
END(board_vectors)

    .text
FUNCTION(Reset_Handler)
    ldr   r0, =board_vectors
    mcr   p15, 0, r0, c12, c0, 0
    mov   r0, #0xF00000 /* turn the FPU on */
    mcr   p15, 0, r0, c1, c0, 2
    isb
    mov   r0, #0x40000000
    vmsr  fpexc, r0
    ldr   r0, =__StackTop
    cps   #FIQ
    mov   sp, r0
    cps   #IRQ
    sub   sp, r0, #0x1000
    cps   #SUPERVISOR
    sub   sp, r0, #0x2000
    cps   #SYSTEM
    sub   sp, r0, #0x8000
    bl    board_run
    .ltorg
END(Reset_Handler)

FUNCTION(board_unexpected)
    ldr   sp, =__StackTop
    bl    board_crash
    .ltorg
END(board_unexpected)

/* With no semihosting, the board's own calls fail. Any other `svc` ends the run. */
FUNCTION(board_no_host)
    ldr   r0, =board_semihost + 8
    cmp   lr, r0
    bne   board_unexpected
    mvn   r0, #0
    movs  pc, lr
    .ltorg
END(board_no_host)

FUNCTION(board_semihost)
    push  {r4, lr}
    svc   0x123456
    pop   {r4, pc}
END(board_semihost)

/* A handler that the sampler can interrupt: it leaves IRQ mode, whose LR that would overwrite. */
FUNCTION(board_alarm_entry)
    sub   lr, lr, #4
    srsdb sp!, #SUPERVISOR
    cps   #SUPERVISOR
    push  {r0-r5, r12, lr}
    mov   r4, sp
    bic   sp, r4, #7
    vmrs  r5, fpscr
    vpush {d0-d7}
    vpush {d16-d31}
    bl    board_irq
    vpop  {d16-d31}
    vpop  {d0-d7}
    vmsr  fpscr, r5
    mov   sp, r4
    pop   {r0-r5, r12, lr}
    rfeia sp!
END(board_alarm_entry)
