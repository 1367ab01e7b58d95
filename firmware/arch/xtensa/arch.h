/* Xtensa LX, with the windowed or the call0 ABI. */
#ifndef FIRMPROF_ARCH_XTENSA_H
#define FIRMPROF_ARCH_XTENSA_H

#include "../../../common/windows.h"
#include "../../contract/arch.h"
#include "../plain_traps.h"
#include "config.h"

#ifdef __XTENSA_WINDOWED_ABI__
#define FIRMPROF_CPU FIRMPROF_CPU_XTENSA_WINDOWED
#define FIRMPROF_ARCH_WALK "../arch/xtensa/walk.h"
#else
#define FIRMPROF_CPU FIRMPROF_CPU_XTENSA_CALL0
#endif
#define FIRMPROF_DEFAULT_TIMER FIRMPROF_TIMER_CCOMPARE
#define FIRMPROF_ARCH_MCOUNT "../arch/xtensa/mcount.h"
#ifndef FIRMPROF_ARCH_SEMIHOSTING
#define FIRMPROF_ARCH_SEMIHOSTING "../arch/xtensa/semihosting.h"
#endif

/* Trap code that has spilled the windows passes {pc, ps & ~FIRMPROF_PS_EXCM, 1, a0 to a15}. */
struct firmprof_registers {
    uint32_t pc;
    uint32_t ps;   /* the interrupted code's */
    uint32_t live; /* as firmprof_windows_live gives it */
    const uint32_t *a;
};

#include "entry.h"

FIRMPROF_INLINE enum firmprof_end firmprof_arch_frame(const struct firmprof_registers *registers,
                                                      struct firmprof_frame *frame)
{
    frame->address = registers->pc;
    frame->sp = registers->a[1];
    if (FIRMPROF_CPU == FIRMPROF_CPU_XTENSA_WINDOWED)
        frame->sp -= FIRMPROF_SAVE_AREA;
    return registers->ps & FIRMPROF_PS_EXCM ? FIRMPROF_END_INTERRUPT : FIRMPROF_END_COUNT;
}

FIRMPROF_INLINE uint32_t firmprof_arch_register(const struct firmprof_registers *registers,
                                                unsigned number)
{
    return registers->a[number];
}

FIRMPROF_INLINE uint32_t firmprof_arch_mask(void)
{
    uint32_t state;
    __asm__ volatile("rsil %0, 15" : "=r"(state)::"memory");
    return state;
}

FIRMPROF_INLINE void firmprof_arch_unmask(uint32_t state)
{
    __asm__ volatile("wsr %0, ps\n\trsync" ::"r"(state) : "memory");
}

FIRMPROF_INLINE void firmprof_arch_fence(void)
{
    __asm__ volatile("memw" ::: "memory");
}

FIRMPROF_INLINE unsigned firmprof_arch_core(void)
{
    uint32_t id = 0;
#if FIRMPROF_CORES > 1
    __asm__ volatile("rsr %0, prid" : "=r"(id));
#endif
    return id >> FIRMPROF_XTENSA_CORE_BIT & 1;
}

#endif
