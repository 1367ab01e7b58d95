/* The timer's vector, for IRQ or FIQ. It fills a struct firmprof_registers on that mode's stack. */
#ifndef FIRMPROF_ARCH_ARMV7A_ENTRY_H
#define FIRMPROF_ARCH_ARMV7A_ENTRY_H

#define FIRMPROF_ARM_ASSEMBLY __attribute__((naked, used, target("arm")))

FIRMPROF_IN_SAMPLER FIRMPROF_ARM_ASSEMBLY void firmprof_timer_interrupt(void)
{
    /* clang-format off */
    __asm__ volatile(
        ".syntax unified\n"
        "sub   lr, lr, #4\n"
        "str   lr, [sp, #-4]\n"
        "sub   sp, sp, #64\n"
        "stm   sp, {r0-r14}^\n" /* the bank of User and System mode */
        "mrs   r0, spsr\n"
        "and   r0, r0, #15\n"
        "teq   r0, #0\n"
        "teqne r0, #15\n"
        "beq   1f\n"
        /* Any other mode has its own SP and LR. This mode's were overwritten, so SP reads as 0. */
        "mrs   r1, cpsr\n"
        "bic   r2, r1, #15\n"
        "orr   r2, r2, r0\n"
        "msr   cpsr_c, r2\n"
        "subs  r2, r2, r1\n"
        "movne r2, sp\n"
        "mov   r3, lr\n"
        "msr   cpsr_c, r1\n"
        "str   r2, [sp, #52]\n"
        "str   r3, [sp, #56]\n"
        "1:\n"
        "mov   r0, sp\n"
        "mov   r4, sp\n"
        "bic   sp, r0, #7\n"
#ifdef __ARM_FP
        /* The compiler may move integers through these registers, and an OS may have them off. */
        "vmrs  r5, fpexc\n"
        "orr   r1, r5, #0x40000000\n"
        "vmsr  fpexc, r1\n"
        "vpush {d0-d7}\n"
#ifdef __ARM_NEON
        "vpush {d16-d31}\n"
#else
        "vmrs  r6, mvfr0\n"
        "tst   r6, #2\n"
        "stclne p11, c0, [sp, #-128]!\n" /* vpush {d16-d31}, if the FPU has them */
#endif
#endif
        "bl    firmprof_sample\n"
#ifdef __ARM_FP
#ifdef __ARM_NEON
        "vpop  {d16-d31}\n"
#else
        "tst   r6, #2\n"
        "ldclne p11, c0, [sp], #128\n"
#endif
        "vpop  {d0-d7}\n"
        "vmsr  fpexc, r5\n"
#endif
        "add   sp, r4, #64\n"
        "add   r0, r4, #48\n"
        "ldm   r0, {r12}^\n" /* not FIQ mode's own: a semihosting call uses the other */
        "ldr   lr, [r4, #60]\n"
        "ldm   r4, {r0-r6}\n"
        "movs  pc, lr\n");
    /* clang-format on */
}

#endif
