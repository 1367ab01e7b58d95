/* The RISC-V machine timer: a 64-bit count, and a compare register for each hart. */
#ifndef FIRMPROF_TIMER_RISCV_H
#define FIRMPROF_TIMER_RISCV_H

#include "../arch/riscv/csr.h"
#include "../contract/arch.h"
#include "../contract/timer.h"

/* FIRMPROF_TIMER_BASE is a CLINT. For another layout, give the two registers' addresses. */
#if defined(FIRMPROF_TIMER_BASE) && !defined(FIRMPROF_TIMER_MTIME)
#define FIRMPROF_TIMER_MTIME ((FIRMPROF_TIMER_BASE) + 0xBFF8)
#define FIRMPROF_TIMER_MTIMECMP ((FIRMPROF_TIMER_BASE) + 0x4000 + 8 * FIRMPROF_CSR_READ(mhartid))
#endif
#if !defined(FIRMPROF_TIMER_MTIMECMP) || !defined(FIRMPROF_TIMER_HZ)
#error "the machine timer needs FIRMPROF_TIMER_BASE (the CLINT's address) and FIRMPROF_TIMER_HZ"
#endif

#define FIRMPROF_TIMER_MAX_TICKS 0x7FFFFFFFu
#define FIRMPROF_MTIE 0x80u

#define FIRMPROF_MTIME ((volatile uint32_t *)(uintptr_t)(FIRMPROF_TIMER_MTIME))
#define FIRMPROF_MTIMECMP ((volatile uint32_t *)(uintptr_t)(FIRMPROF_TIMER_MTIMECMP))

/* Fails if the interrupt is enabled already: then it is someone's tick. */
FIRMPROF_INLINE uint32_t firmprof_timer_start(uint32_t rate)
{
    (void)rate;
    if (FIRMPROF_CSR_READ(mie) & FIRMPROF_MTIE)
        return 0;
    volatile uint32_t *compare = FIRMPROF_MTIMECMP;
    uint32_t high;
    do {
        compare[1] = high = FIRMPROF_MTIME[1];
        compare[0] = FIRMPROF_MTIME[0];
    } while (high != FIRMPROF_MTIME[1]);
    FIRMPROF_CSR(csrs, mie, FIRMPROF_MTIE);
    return FIRMPROF_TIMER_HZ;
}

FIRMPROF_INLINE int32_t firmprof_timer_late(void)
{
    return (int32_t)(FIRMPROF_MTIME[0] - FIRMPROF_MTIMECMP[0]);
}

FIRMPROF_INLINE void firmprof_timer_arm(uint32_t ticks)
{
    volatile uint32_t *compare = FIRMPROF_MTIMECMP;
    uint32_t low = compare[0] + ticks;
    if (FIRMPROF_UNLIKELY(low < ticks))
        compare[1]++;
    compare[0] = low;
}

FIRMPROF_INLINE void firmprof_timer_stop(void)
{
    FIRMPROF_CSR(csrc, mie, FIRMPROF_MTIE);
}

#endif
