/* A semihosting call that is safe with no debugger, where its `svc` would reach the application. */
#ifndef FIRMPROF_ARCH_ARMV7A_SEMIHOSTING_H
#define FIRMPROF_ARCH_ARMV7A_SEMIHOSTING_H

#include "../../contract/arch.h"

/* 1 promises that a debugger always serves the call, for one that does not enable halting debug. */
#ifndef FIRMPROF_DEBUGGER_ATTACHED
#define FIRMPROF_DEBUGGER_ATTACHED 0
#endif

/* A vector table for the length of one call, in which `svc` answers -1. */
FIRMPROF_FUNCTION FIRMPROF_ARM_ASSEMBLY
    __attribute__((aligned(32), section(FIRMPROF_SAMPLER_SECTION ".guard"))) void
    firmprof_guard_vectors(void)
{
    __asm__ volatile("nop\n"
                     "nop\n"
                     "mvn  r0, #0\n"
                     "movs pc, lr\n");
}

/* Takes the operation and its arguments. The exception overwrites Supervisor mode's LR and SPSR,
 * which may be the interrupted code's, so they wait in r3 and r12. */
FIRMPROF_IN_SAMPLER FIRMPROF_ARM_ASSEMBLY int32_t firmprof_semihost_trap(__attribute__((unused))
                                                                         uint32_t operation,
                                                                         __attribute__((unused))
                                                                         const void *arguments)
{
    __asm__ volatile("mrs   r2, cpsr\n"
                     "cpsid aif, #0x13\n"
                     "mov   r3, lr\n"
                     "mrs   r12, spsr\n"
                     "svc   0x123456\n"
                     "msr   spsr_fsxc, r12\n"
                     "mov   lr, r3\n"
                     "msr   cpsr_xc, r2\n"
                     "bx    lr\n");
}

/* Returns the host's answer, or -1 if there is no host. */
FIRMPROF_INLINE int32_t firmprof_semihost(uint32_t operation, const void *arguments)
{
    const uint32_t halting_debug = 1u << 14, high_vectors = 1u << 13, thumb_vectors = 1u << 30;
    const uint32_t has_vbar = 0xF0; /* in ID_PFR1: the Security Extensions */
    uint32_t debug, features, control, vectors;
    int32_t answer = -1;
    uint32_t mask = firmprof_arch_mask();
    __asm__ volatile("mrc p14, 0, %0, c0, c1, 0\n\tmrc p15, 0, %1, c0, c1, 1"
                     : "=r"(debug), "=r"(features));
    if (FIRMPROF_DEBUGGER_ATTACHED || debug & halting_debug) {
        answer = firmprof_semihost_trap(operation, arguments);
    } else if (features & (has_vbar | 0xF0000)) { /* a core with the generic timer has it too */
        __asm__ volatile("mrc p15, 0, %0, c1, c0, 0\n\tmrc p15, 0, %1, c12, c0, 0"
                         : "=r"(control), "=r"(vectors));
#define FIRMPROF_SET_VECTORS(sctlr, vbar)                                                          \
    __asm__ volatile(                                                                              \
        "mcr p15, 0, %0, c1, c0, 0\n\tmcr p15, 0, %1, c12, c0, 0\n\tisb" ::"r"(sctlr), "r"(vbar)   \
        : "memory")
        FIRMPROF_SET_VECTORS(control & ~(high_vectors | thumb_vectors), firmprof_guard_vectors);
        answer = firmprof_semihost_trap(operation, arguments);
        FIRMPROF_SET_VECTORS(control, vectors);
    }
    firmprof_arch_unmask(mask);
    return answer;
}

#endif
