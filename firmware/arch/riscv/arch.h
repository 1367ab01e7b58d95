/* RV32, in machine mode. */
#ifndef FIRMPROF_ARCH_RISCV_H
#define FIRMPROF_ARCH_RISCV_H

#include "../../contract/arch.h"
#include "../plain_traps.h"
#include "csr.h"

#define FIRMPROF_CPU FIRMPROF_CPU_RISCV
#define FIRMPROF_DEFAULT_TIMER FIRMPROF_TIMER_RISCV
#define FIRMPROF_ARCH_MCOUNT "../arch/riscv/mcount.h"
#define FIRMPROF_ARCH_SEMIHOSTING "../arch/riscv/semihosting.h"

/* With several cores: the mhartid of core 0. */
#ifndef FIRMPROF_FIRST_HART
#define FIRMPROF_FIRST_HART 0
#endif

/* The registers by number, with the PC in place of x0: how NuttX's and ESP-IDF's trap frames begin.
 * Only pc, ra, sp, s0 and the argument and temporary registers are read. */
struct firmprof_registers {
    uint32_t pc;
    uint32_t x1_to_x31[31];
};

#define FIRMPROF_RISCV_SAVED 0xF003FDE2u

#include "entry.h"

FIRMPROF_INLINE enum firmprof_end firmprof_arch_frame(const struct firmprof_registers *registers,
                                                      struct firmprof_frame *frame)
{
    frame->address = registers->pc;
    frame->sp = registers->x1_to_x31[1];
    return FIRMPROF_END_COUNT;
}

FIRMPROF_INLINE uint32_t firmprof_arch_register(const struct firmprof_registers *registers,
                                                unsigned number)
{
    if (FIRMPROF_LIKELY(number == 1))
        return registers->x1_to_x31[0];
    return FIRMPROF_RISCV_SAVED >> number & 1 ? registers->x1_to_x31[number - 1] : 0;
}

FIRMPROF_INLINE uint32_t firmprof_arch_mask(void)
{
    uint32_t state;
    __asm__ volatile("csrrci %0, mstatus, 8" : "=r"(state)::"memory");
    return state & 8;
}

FIRMPROF_INLINE void firmprof_arch_unmask(uint32_t state)
{
    FIRMPROF_CSR(csrs, mstatus, state);
}

FIRMPROF_INLINE void firmprof_arch_fence(void)
{
    __asm__ volatile("fence rw, rw" ::: "memory");
}

FIRMPROF_INLINE unsigned firmprof_arch_core(void)
{
    return FIRMPROF_CORES > 1 ? FIRMPROF_CSR_READ(mhartid) - (FIRMPROF_FIRST_HART) : 0;
}

#endif
