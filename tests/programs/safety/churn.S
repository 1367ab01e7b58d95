/* uint32_t churn(uint32_t turns): stirs every register, the flags and the stack pointer into one
 * result, so that a change to any of them at any instruction changes it. */
    .text
    .balign 4
    .global churn
    .type churn, %function

#if defined(__arm__)
    .syntax unified
#if __ARM_ARCH_PROFILE == 'M'
    .thumb
#else
    .arm
#endif
churn:
    push {r4-r7, lr}
    .irp high, r8, r9, r10, r11
    mov r1, \high
    push {r1}
    .endr
#ifdef __ARM_FP
    vpush {s16-s31}
#endif
    movs r1, #77
    .irp register, r2, r3, r4, r5, r6, r7, r8, r9, r10, r11, r12, lr
    adds r1, #101
    mov \register, r1
    .endr
#ifdef __ARM_FP
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    vmov s\n, r1
    .endr
#endif
1:  .irp low, r2, r3, r4, r5, r6, r7
    adcs \low, r1
    adcs r1, \low
    .endr
    .irp high, r8, r9, r10, r11, r12, lr
    add \high, r1
    add r1, \high
    .endr
    add r1, sp
    .irp condition, mi, vs, eq
    b\condition 2f
    rev r1, r1
2:
    .endr
#if __ARM_ARCH_ISA_THUMB >= 2
    ite cs
    addcs r2, r2, r1, ror #7
    eorcc r3, r3, r1, ror #9
#endif
#ifdef __ARM_FP
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    vmov r2, s\n
    vmov s\n, r1
    add r1, r1, r2, ror #3
    .endr
    vcmp.f32 s0, s1
    adds r3, r1
    vmrs APSR_nzcv, fpscr
    adcs r1, r3
#endif
    subs r0, #1
    beq 3f
    b 1b
3:  mov r0, r1
#ifdef __ARM_FP
    vpop {s16-s31}
#endif
    .irp high, r11, r10, r9, r8
    pop {r1}
    mov \high, r1
    .endr
    pop {r4-r7, pc}

#elif defined(__riscv)
#define STIRRED 1,3,4,5,6,7,8,9,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
churn:
    addi sp, sp, -128
    li a1, 77
    .irp n, STIRRED
    sw x\n, 4 * \n(sp)
    .if \n != 3 && \n != 4 /* gp and tp are read only: a handler may rely on them */
    li x\n, 101 * \n
    .endif
    .endr
1:  .irp n, STIRRED
    .if \n != 3 && \n != 4
    xor x\n, x\n, a1
    .endif
    add a1, a1, x\n
    .endr
    add a1, a1, sp
    srli t0, a1, 7
    addi a0, a0, -1
    bnez a0, 1b
    mv a0, a1
    .irp n, STIRRED
    lw x\n, 4 * \n(sp)
    .endr
    addi sp, sp, 128
    ret

#elif defined(__XTENSA__)
churn:
#ifdef __XTENSA_CALL0_ABI__
    addi a1, a1, -16
    .irp n, 12, 13, 14, 15
    s32i a\n, a1, 4 * (\n - 12)
    .endr
#else
    entry a1, 32
#endif
    .irp n, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    movi a\n, 101 * \n
    .endr
1:  ssr a3
    .irp n, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
    xor a\n, a\n, a3
    src a3, a3, a3
    add a3, a3, a\n
    .endr
    add a3, a3, a1
    addi a2, a2, -1
    bnez a2, 1b
    mov a2, a3
#ifdef __XTENSA_CALL0_ABI__
    .irp n, 12, 13, 14, 15
    l32i a\n, a1, 4 * (\n - 12)
    .endr
    addi a1, a1, 16
    ret
#else
    retw
#endif
#endif
    .size churn, . - churn
