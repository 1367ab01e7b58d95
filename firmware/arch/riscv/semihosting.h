/* A semihosting call that is safe with no debugger, where its `ebreak` would be an exception. */
#ifndef FIRMPROF_ARCH_RISCV_SEMIHOSTING_H
#define FIRMPROF_ARCH_RISCV_SEMIHOSTING_H

#include "../../contract/arch.h"
#include "csr.h"

/* 1 on a core whose mtvec cannot be changed promises that a debugger is always there. */
#ifndef FIRMPROF_DEBUGGER_ATTACHED
#define FIRMPROF_DEBUGGER_ATTACHED 0
#endif

/* The trap handler for the length of one call: it steps over the `ebreak` and answers -1. Some
 * cores ignore the low eight bits of mtvec. */
FIRMPROF_FUNCTION
__attribute__((naked, used, aligned(256), section(FIRMPROF_SAMPLER_SECTION ".guard"))) void
firmprof_guard_vectors(void)
{
    __asm__ volatile("csrr a0, mepc\n"
                     "addi a0, a0, 4\n"
                     "csrw mepc, a0\n"
                     "li   a0, -1\n"
                     "mret\n");
}

/* A debugger knows the call by these three instructions, uncompressed and within one page. */
FIRMPROF_INLINE int32_t firmprof_semihost_trap(uint32_t operation, const void *arguments)
{
    register uint32_t a0 __asm__("a0") = operation;
    register const void *a1 __asm__("a1") = arguments;
    __asm__ volatile(".balign 16\n"
                     ".option push\n"
                     ".option norvc\n"
                     "slli zero, zero, 0x1F\n"
                     "ebreak\n"
                     "srai zero, zero, 7\n"
                     ".option pop\n"
                     : "+r"(a0)
                     : "r"(a1)
                     : "memory");
    return (int32_t)a0;
}

/* Returns the host's answer, or -1 if there is no host. A trap that is being served keeps its CSRs.
 */
FIRMPROF_INLINE int32_t firmprof_semihost(uint32_t operation, const void *arguments)
{
    int32_t answer = -1;
    uint32_t mask = firmprof_arch_mask();
    uint32_t status = FIRMPROF_CSR_READ(mstatus), cause = FIRMPROF_CSR_READ(mcause);
    uint32_t pc = FIRMPROF_CSR_READ(mepc), vectors = FIRMPROF_CSR_READ(mtvec);
    uint32_t guard = (uint32_t)(uintptr_t)firmprof_guard_vectors | (vectors & 3);
    FIRMPROF_CSR(csrw, mtvec, guard);
    if (FIRMPROF_DEBUGGER_ATTACHED || FIRMPROF_CSR_READ(mtvec) == guard)
        answer = firmprof_semihost_trap(operation, arguments);
    FIRMPROF_CSR(csrw, mtvec, vectors);
    FIRMPROF_CSR(csrw, mepc, pc);
    FIRMPROF_CSR(csrw, mcause, cause);
    FIRMPROF_CSR(csrw, mstatus, status);
    firmprof_arch_unmask(mask);
    return answer;
}

#endif
