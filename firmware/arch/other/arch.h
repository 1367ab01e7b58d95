/* Any other CPU, of any word size and byte order: flat samples and call counts. */
#ifndef FIRMPROF_ARCH_OTHER_H
#define FIRMPROF_ARCH_OTHER_H

#include "../../contract/arch.h"
#include "../../include/firmprof_other.h"
#include "../plain_traps.h"

#define FIRMPROF_CPU FIRMPROF_CPU_OTHER
#define FIRMPROF_DEFAULT_TIMER "timer/none.h"

#if FIRMPROF_CORES > 1 && !defined(FIRMPROF_CORE_NUMBER)
#error "with several cores, define FIRMPROF_CORE_NUMBER as an expression for the calling core"
#endif

struct firmprof_registers {
    uint32_t pc;
};

FIRMPROF_IN_SAMPLER void firmprof_sample_pc(uintptr_t pc)
{
    const struct firmprof_registers registers = {(uint32_t)pc};
    firmprof_sample(&registers);
}

FIRMPROF_INLINE enum firmprof_end firmprof_arch_frame(const struct firmprof_registers *registers,
                                                      struct firmprof_frame *frame)
{
    *frame = (struct firmprof_frame){registers->pc, 0};
    return FIRMPROF_END_NO_RULE;
}

FIRMPROF_INLINE uint32_t firmprof_arch_register(const struct firmprof_registers *registers,
                                                unsigned number)
{
    (void)registers;
    (void)number;
    return 0;
}

FIRMPROF_INLINE uint32_t firmprof_arch_mask(void)
{
    return firmprof_platform_mask();
}

FIRMPROF_INLINE void firmprof_arch_unmask(uint32_t state)
{
    firmprof_platform_unmask(state);
}

/* On one core the compiler's own fence is enough, and needs no library. */
FIRMPROF_INLINE void firmprof_arch_fence(void)
{
    if (FIRMPROF_CORES > 1)
        __atomic_thread_fence(__ATOMIC_SEQ_CST);
    else
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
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
