/* Armv7-A and Armv7-R, in ARM and Thumb state, at PL1. */
#ifndef FIRMPROF_ARCH_ARMV7A_H
#define FIRMPROF_ARCH_ARMV7A_H

#include "../../contract/arch.h"
#include "../plain_traps.h"

#define FIRMPROF_CPU FIRMPROF_CPU_ARMV7A
#define FIRMPROF_DEFAULT_TIMER FIRMPROF_TIMER_ARM_GENERIC
#define FIRMPROF_ARCH_MCOUNT "../arch/armv7a/mcount.h"
#define FIRMPROF_ARCH_SEMIHOSTING "../arch/armv7a/semihosting.h"

/* r0 to r15, with the SP and LR of the interrupted mode. */
struct firmprof_registers {
    uint32_t r[16];
};

#include "entry.h"

FIRMPROF_INLINE enum firmprof_end firmprof_arch_frame(const struct firmprof_registers *registers,
                                                      struct firmprof_frame *frame)
{
    frame->address = registers->r[15];
    frame->sp = registers->r[13];
    return FIRMPROF_END_COUNT;
}

FIRMPROF_INLINE uint32_t firmprof_arch_register(const struct firmprof_registers *registers,
                                                unsigned number)
{
    return registers->r[number % 16];
}

FIRMPROF_INLINE uint32_t firmprof_arch_mask(void)
{
    uint32_t state;
    __asm__ volatile("mrs %0, cpsr\n\tcpsid if" : "=r"(state)::"memory");
    return state;
}

FIRMPROF_INLINE void firmprof_arch_unmask(uint32_t state)
{
    __asm__ volatile("msr cpsr_c, %0" ::"r"(state) : "memory");
}

FIRMPROF_INLINE void firmprof_arch_fence(void)
{
    __asm__ volatile("dmb" ::: "memory");
}

FIRMPROF_INLINE unsigned firmprof_arch_core(void)
{
#ifdef FIRMPROF_CORE_NUMBER
    return FIRMPROF_CORE_NUMBER;
#else
    uint32_t mpidr;
    __asm__ volatile("mrc p15, 0, %0, c0, c0, 5" : "=r"(mpidr));
    return mpidr & 0xFF;
#endif
}

#endif
