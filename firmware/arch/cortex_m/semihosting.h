/* A semihosting call that is safe with no debugger, where its `bkpt` would be a HardFault. */
#ifndef FIRMPROF_ARCH_CORTEX_M_SEMIHOSTING_H
#define FIRMPROF_ARCH_CORTEX_M_SEMIHOSTING_H

#include "../../contract/arch.h"

#define FIRMPROF_VTOR FIRMPROF_REGISTER(0xE000ED08)
#define FIRMPROF_DHCSR FIRMPROF_REGISTER(0xE000EDF0)

/* 1 on a Cortex-M0, which can neither tell that a debugger is there nor guard against its absence,
 * promises that one always is. */
#ifndef FIRMPROF_DEBUGGER_ATTACHED
#define FIRMPROF_DEBUGGER_ATTACHED 0
#endif

static volatile uint32_t firmprof_application_vectors;

FIRMPROF_IN_SAMPLER static void firmprof_guard_nmi(void)
{
    ((void (*)(void))(uintptr_t)FIRMPROF_REGISTER(firmprof_application_vectors + 8))();
}

/* Steps over the `bkpt`, and makes the call return -1. */
FIRMPROF_IN_SAMPLER __attribute__((naked)) static void firmprof_guard_fault(void)
{
    __asm__ volatile(".syntax unified\n"
                     "mrs   r0, msp\n"
                     "mov   r1, lr\n"
                     "lsls  r1, r1, #29\n"
                     "bpl   1f\n"
                     "mrs   r0, psp\n"
                     "1:\n"
                     "ldr   r1, [r0, #24]\n"
                     "adds  r1, #2\n"
                     "str   r1, [r0, #24]\n"
                     "movs  r1, #0\n"
                     "mvns  r1, r1\n"
                     "str   r1, [r0]\n"
                     "bx    lr\n");
}

/* The vector table for the length of one call, with interrupts masked. */
__attribute__((aligned(256),
               section(FIRMPROF_TABLE_SECTION
                       ".guard"))) static void (*const firmprof_guard_vectors[4])(void) = {
    NULL, NULL, firmprof_guard_nmi, firmprof_guard_fault};

FIRMPROF_INLINE int32_t firmprof_semihost_trap(uint32_t operation, const void *arguments)
{
    register uint32_t r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = arguments;
    __asm__ volatile("dsb\n\tbkpt 0xAB" : "+r"(r0) : "r"(r1) : "memory");
    return (int32_t)r0;
}

/* Returns the host's answer, or -1 if there is no host. */
FIRMPROF_INLINE int32_t firmprof_semihost(uint32_t operation, const void *arguments)
{
    /* A running core never reads 0 here, unless software cannot read the register at all. */
    uint32_t debug = FIRMPROF_DEBUGGER_ATTACHED ? 1 : FIRMPROF_DHCSR;
    if (debug)
        return debug & 1 ? firmprof_semihost_trap(operation, arguments) : -1;

    int32_t answer = -1;
    uint32_t mask = firmprof_arch_mask();
    uint32_t vectors = FIRMPROF_VTOR, guard = (uint32_t)(uintptr_t)firmprof_guard_vectors;
    firmprof_application_vectors = vectors;
    FIRMPROF_VTOR = guard;
    if (FIRMPROF_VTOR == guard)
        answer = firmprof_semihost_trap(operation, arguments);
    FIRMPROF_VTOR = vectors;
    __asm__ volatile("dsb" ::: "memory");
    firmprof_arch_unmask(mask);
    return answer;
}

#endif
