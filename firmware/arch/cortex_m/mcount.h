/* -pg on Cortex-M. After its prologue a function pushes LR and calls __gnu_mcount_nc, which pops
 * that word back into LR and keeps the arguments. Only r12 and the flags are free. */
#ifndef FIRMPROF_ARCH_CORTEX_M_MCOUNT_H
#define FIRMPROF_ARCH_CORTEX_M_MCOUNT_H

FIRMPROF_INLINE bool firmprof_arch_was_preemptible(uint32_t mask)
{
    uint32_t ceiling = 0;
#if __ARM_ARCH_ISA_THUMB >= 2
    __asm__ volatile("mrs %0, basepri" : "=r"(ceiling));
#endif
    return !(mask | ceiling);
}

FIRMPROF_LINK_HINT("mcount", "with Clang, add -meabi gnu to -pg");

#if __ARM_ARCH_ISA_THUMB < 2
#include "mcount_thumb1.h"
#else

#include "../assembly.h"

/* clang-format off */
#if FIRMPROF_CORES == 1
#define FIRMPROF_ARCH_ENTERS

/* Counts the arc with key r0 and site r1 if it is in slot r12, or else goes on at the next label 1.
 * No interrupt is masked: one that comes in between makes STREX fail. A count with no room left
 * borrows, which spoils the comparison of the keys. */
#define FIRMPROF_TRY_SLOT(check, leave)                                                            \
    "ldrd  r2, r3, 2f\n"                                                                           \
    "mla   r12, r12, r3, r2\n"                                                                     \
    "ldrex r3, [r12]\n"                                                                            \
    "subs  r3, #1\n"                                                                               \
    "ldr   r2, [r12, #4]\n"                                                                        \
    "sbcs  r2, r0\n"                                                                               \
    "bne   1f\n"                                                                                   \
    "ldr   r2, [r12, #8]\n"                                                                        \
    "cmp   r2, r1\n"                                                                               \
    "bne   1f\n"                                                                                   \
    check                                                                                          \
    "strex r2, r3, [r12]\n"                                                                        \
    "cbnz  r2, 1f\n"                                                                               \
    leave                                                                                          \
    "1:\n"

/* Tries the first three slots of the chain. Beyond the home slot every 64th call is left to the C
 * code, which moves the arc there. */
#define FIRMPROF_TRY_CHAIN(leave)                                                                  \
    "ubfx  r12, r0, #2, %0\n"                                                                      \
    FIRMPROF_TRY_SLOT("", leave)                                                                   \
    ".irp  links, 1, 2\n"                                                                          \
    "ubfx  r12, r0, #2, %0\n"                                                                      \
    "ldr   r2, 3f\n"                                                                               \
    ".rept \\links\n"                                                                              \
    "ldrb  r3, [r2, r12]\n"                                                                        \
    "eor   r12, r12, r3\n"                                                                         \
    ".endr\n"                                                                                      \
    FIRMPROF_TRY_SLOT("lsls  r2, r3, #26\nbeq   4f\n", leave)                                      \
    ".endr\n"                                                                                      \
    "4:\n"

#define FIRMPROF_CHAIN_CONSTANTS                                                                   \
    ".balign 4\n"                                                                                  \
    "2: .word firmprof_calls, %c1\n"                                                               \
    "3: .word firmprof_calls + %c2\n"                                                              \
    :: "n"(__builtin_ctz(FIRMPROF_CALL_SLOTS)), "n"(sizeof(struct firmprof_slot)),                 \
       "n"(offsetof(struct firmprof_arcs, links))

FIRMPROF_IN_INSTRUMENT __attribute__((naked)) void
__cyg_profile_func_enter(__attribute__((unused)) void *callee, __attribute__((unused)) void *site)
{
    __asm__ volatile(
        ".syntax unified\n"
        "mla   r0, r1, lr, r0\n"
        FIRMPROF_TRY_CHAIN("bx    lr\n")
        "mov   r2, lr\n"
        "b     firmprof_count_entry\n"
        FIRMPROF_CHAIN_CONSTANTS);
}
#endif

FIRMPROF_IN_MCOUNT __attribute__((naked)) void __gnu_mcount_nc(void)
{
    __asm__ volatile(
        ".syntax unified\n"
        "push  {r0-r3, lr}\n"
#if FIRMPROF_CORES == 1
        "ldr   r1, [sp, #20]\n"
        "movw  r0, #" FIRMPROF_ASM(FIRMPROF_NO_PLACE) "\n"
        "mla   r0, r1, r0, lr\n"
        FIRMPROF_TRY_CHAIN("pop   {r0-r3, r12, lr}\nbx    r12\n")
#endif
        "ldr   r0, [sp, #20]\n"
        "mov   r1, lr\n"
#ifdef __ARM_PCS_VFP
        /* With CONTROL.FPCA clear no argument is in the FPU, which may not even be on. */
        "mrs   r2, control\n"
        "lsls  r2, #29\n"
        "bpl   5f\n"
        "vpush {d0-d7}\n"
        "bl    firmprof_count_call\n"
        "vpop  {d0-d7}\n"
        "b     6f\n"
        "5:\n"
#endif
        "bl    firmprof_count_call\n"
        "6:\n"
        "pop   {r0-r3, r12, lr}\n"
        "bx    r12\n"
#if FIRMPROF_CORES == 1
        FIRMPROF_CHAIN_CONSTANTS
#endif
    );
}
/* clang-format on */

#endif
#endif
