/* -pg on Armv7-A. After its prologue a function pushes LR and calls __gnu_mcount_nc, which pops
 * that word back into LR and keeps the arguments. Only r12 and the flags are free. */
#ifndef FIRMPROF_ARCH_ARMV7A_MCOUNT_H
#define FIRMPROF_ARCH_ARMV7A_MCOUNT_H

FIRMPROF_INLINE bool firmprof_arch_was_preemptible(uint32_t mask)
{
    return !(mask & 0x80); /* CPSR.I */
}

FIRMPROF_LINK_HINT("mcount", "with Clang, add -meabi gnu to -pg");

FIRMPROF_IN_MCOUNT __attribute__((naked)) void __gnu_mcount_nc(void)
{
    /* clang-format off */
    __asm__ volatile(
        ".syntax unified\n"
        "push  {r0-r3, lr}\n"
        "ldr   r0, [sp, #20]\n"
        "mov   r1, lr\n"
#ifdef __ARM_PCS_VFP
        /* Start-up code comes here before CPACR and FPEXC have turned the FPU on. */
        "mrc   p15, 0, r2, c1, c0, 2\n"
        "tst   r2, #0x300000\n"
        "beq   1f\n"
        "vmrs  r2, fpexc\n"
        "tst   r2, #0x40000000\n"
        "beq   1f\n"
        "vpush {d0-d7}\n"
        "bl    firmprof_count_call\n"
        "vpop  {d0-d7}\n"
        "b     2f\n"
        "1:\n"
#endif
        "bl    firmprof_count_call\n"
        "2:\n"
        "pop   {r0-r3, r12, lr}\n"
        "bx    r12\n");
    /* clang-format on */
}

#endif
