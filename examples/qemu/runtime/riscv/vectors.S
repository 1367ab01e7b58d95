/* RV32: reset and traps. */
#include "assembly.inc"

    .section .vectors, "ax"
FUNCTION(Reset_Handler)
    la    t0, board_vectors + 1
    csrw  mtvec, t0
    li    ra, 0
    csrr  t0, mhartid
    bnez  t0, 1f
    la    sp, __StackTop
    call  board_run
    /* The second hart waits for board_start_core's software interrupt. */
1:  csrsi mie, 8
2:  wfi
    csrr  t0, mip
    andi  t0, t0, 8
    beqz  t0, 2b
    csrci mie, 8
    la    sp, board_second_stack + BOARD_SECOND_STACK_BYTES
    la    tp, __tls_base
    call  board_second_core
END(Reset_Handler)

    .balign 64
FUNCTION(board_vectors)
    .option push
    .option norvc
    .option norelax
    j     board_exception
    j     board_unexpected
    j     board_unexpected
    j     board_software_interrupt
    j     board_unexpected
    j     board_alarm_entry
    j     board_unexpected
    j     firmprof_timer_interrupt
    .option pop
END(board_vectors)

    .section .vectors.handlers, "ax"
    .weak board_exception, board_software_interrupt
    .set  board_exception, board_unexpected
    .set  board_software_interrupt, board_unexpected

/* With no semihosting, the board's own calls are stepped over. Any other trap ends the run. */
FUNCTION(board_unexpected)
    csrr  t0, mepc
    la    t1, board_semihost + 4
    bne   t0, t1, 1f
    addi  t0, t0, 4
    csrw  mepc, t0
    li    a0, -1
    mret
1:  la    sp, __StackTop
    call  board_crash
END(board_unexpected)

    .balign 16
FUNCTION(board_semihost)
    .option push
    .option norvc
    slli  zero, zero, 0x1F
    ebreak
    srai  zero, zero, 7
    .option pop
    ret
END(board_semihost)

.macro volatile_registers operation
    .set  offset, 0
    .irp  name, ra, t0, t1, t2, t3, t4, t5, t6, a0, a1, a2, a3, a4, a5, a6, a7
    \operation \name, offset(sp)
    .set  offset, offset + 4
    .endr
.endm

/* A handler that the sampler can interrupt: it saves the trap's CSRs, then unmasks. */
FUNCTION(board_alarm_entry)
    addi  sp, sp, -80
    volatile_registers sw
    csrr  t0, mepc
    sw    t0, 64(sp)
    li    t0, BOARD_ALARM_BIT
    csrc  mie, t0
    csrrsi t0, mstatus, 8
    sw    t0, 68(sp)
    call  board_alarm_interrupt
    lw    t0, 64(sp)
    csrw  mepc, t0
    lw    t0, 68(sp)
    csrw  mstatus, t0
    volatile_registers lw
    addi  sp, sp, 80
    mret
END(board_alarm_entry)
