/* Cortex-M: Armv6-M, Armv7-M and Armv8-M. */
#ifndef FIRMPROF_ARCH_CORTEX_M_H
#define FIRMPROF_ARCH_CORTEX_M_H

#include "../../../common/exception_frame.h"
#include "../../contract/arch.h"

#define FIRMPROF_CPU FIRMPROF_CPU_CORTEX_M
#define FIRMPROF_DEFAULT_TIMER FIRMPROF_TIMER_SYSTICK
#define FIRMPROF_ARCH_MCOUNT "../arch/cortex_m/mcount.h"
#define FIRMPROF_ARCH_SEMIHOSTING "../arch/cortex_m/semihosting.h"

#if FIRMPROF_CORES > 1 && !defined(FIRMPROF_CORE_NUMBER)
#error                                                                                             \
    "with several cores, define FIRMPROF_CORE_NUMBER as an expression that gives the calling core"
#endif

struct firmprof_registers {
    const struct firmprof_exception_frame *stacked;
    uint32_t r4_to_r11[8];
    uint32_t exc_return;
};

#include "entry.h"

FIRMPROF_INLINE const struct firmprof_exception_frame *
firmprof_stacked(const struct firmprof_registers *registers)
{
#if __ARM_ARCH >= 8
    if (FIRMPROF_UNLIKELY(!(registers->exc_return & FIRMPROF_EXC_NO_CALLEE_STATE)))
        return (const struct firmprof_exception_frame *)((const uint32_t *)registers->stacked + 10);
#endif
    return registers->stacked;
}

FIRMPROF_INLINE bool firmprof_stacked_elsewhere(const struct firmprof_registers *registers)
{
    return __ARM_ARCH >= 8 && firmprof_exception_crosses_security(registers->exc_return);
}

FIRMPROF_INLINE enum firmprof_end firmprof_arch_frame(const struct firmprof_registers *registers,
                                                      struct firmprof_frame *frame)
{
    if (FIRMPROF_UNLIKELY(firmprof_stacked_elsewhere(registers))) {
        frame->address = FIRMPROF_FNC_RETURN;
        return FIRMPROF_END_SECURE;
    }
    const struct firmprof_exception_frame *stacked = firmprof_stacked(registers);
    uint32_t exc_return = registers->exc_return;
    frame->address = stacked->pc;
    frame->sp =
        (uint32_t)(uintptr_t)stacked + firmprof_exception_frame_bytes(exc_return, stacked->xpsr);
#if __ARM_ARCH >= 8
    /* With FPCCR.TS, secure code has s16 to s31 stacked too. */
    if ((exc_return & (FIRMPROF_EXC_SECURE_STACK | FIRMPROF_EXC_NO_FPU_STATE)) ==
            FIRMPROF_EXC_SECURE_STACK &&
        FIRMPROF_REGISTER(0xE000EF34) & 1u << 26)
        frame->sp += 64;
#endif
    return FIRMPROF_END_COUNT;
}

FIRMPROF_INLINE uint32_t firmprof_arch_register(const struct firmprof_registers *registers,
                                                unsigned number)
{
    const struct firmprof_exception_frame *stacked = firmprof_stacked(registers);
    if (FIRMPROF_LIKELY(number >= 12))
        return number == 12 ? stacked->r12 : stacked->lr;
    return number < 4 ? stacked->r0_to_r3[number] : registers->r4_to_r11[number - 4];
}

FIRMPROF_INLINE uint32_t firmprof_arch_interrupt(const struct firmprof_registers *registers)
{
    return firmprof_stacked_elsewhere(registers)
               ? 0
               : firmprof_stacked(registers)->xpsr & FIRMPROF_XPSR_EXCEPTION;
}

FIRMPROF_INLINE enum firmprof_end firmprof_arch_ends(const struct firmprof_registers *registers,
                                                     uint32_t address)
{
    if (FIRMPROF_LIKELY(address < 0xF0000000u))
        return FIRMPROF_END_COUNT;
    if (firmprof_is_exc_return(address) && firmprof_arch_interrupt(registers))
        return FIRMPROF_END_INTERRUPT;
    return __ARM_ARCH >= 8 && (address & ~1u) == FIRMPROF_FNC_RETURN ? FIRMPROF_END_SECURE
                                                                     : FIRMPROF_END_BAD_RETURN;
}

FIRMPROF_INLINE uint32_t firmprof_arch_mask(void)
{
    uint32_t state;
    __asm__ volatile("mrs %0, primask\n\tcpsid i" : "=r"(state)::"memory");
    return state;
}

FIRMPROF_INLINE void firmprof_arch_unmask(uint32_t state)
{
    __asm__ volatile("msr primask, %0" ::"r"(state) : "memory");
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
    return 0;
#endif
}

#endif
