/* The one counter of the ESP32-C2, C3, C6, H2 and H21, which is also the SDK's cycle count. */
#ifndef FIRMPROF_ARCH_RISCV_COUNTERS_ESP32C3_H
#define FIRMPROF_ARCH_RISCV_COUNTERS_ESP32C3_H

#include "../../contract/counters.h"

#define FIRMPROF_SLOTS 2
#define FIRMPROF_SLOTS_BORROWED 1
#define FIRMPROF_CODE_CYCLES 0x1u
#define FIRMPROF_CODE_INSTRUCTIONS 0x2u
#define FIRMPROF_EVENTS(EVENT)                                                                     \
    EVENT(0x004, "ld_hazard", "Waits for the result of a load")                                    \
    EVENT(0x008, "jmp_hazard", "Waits for the register that a jump needs")                         \
    EVENT(0x010, "idle", "Idle cycles")                                                            \
    EVENT(0x020, "load", "Loads")                                                                  \
    EVENT(0x040, "store", "Stores")                                                                \
    EVENT(0x080, "jmp_uncond", "Jumps, calls and returns")                                         \
    EVENT(0x100, "branch", "Conditional branches")                                                 \
    EVENT(0x200, "branch_taken", "Conditional branches that were taken")                           \
    EVENT(0x400, "inst_comp", "Compressed instructions")

#ifndef FIRMPROF_PC_READ
#include "csr.h"
#define FIRMPROF_PC_READ(number) FIRMPROF_CSR_READ(number)
#define FIRMPROF_PC_WRITE(number, value) FIRMPROF_CSR(csrw, number, value)
#endif

#define FIRMPROF_MPCER 0x7E0 /* a bit for each event */
#define FIRMPROF_MPCMR 0x7E1 /* bit 0 enables; bit 1 stops the count at its maximum */
#define FIRMPROF_MPCCR 0x7E2

FIRMPROF_INLINE uint32_t firmprof_slot_read(unsigned slot)
{
    (void)slot;
    return FIRMPROF_PC_READ(FIRMPROF_MPCCR);
}

/* A counter that has been set to another event is someone else's. */
FIRMPROF_INLINE bool firmprof_slot_open(unsigned slot, uint32_t code, uint32_t filter)
{
    (void)filter;
    if ((code == FIRMPROF_CODE_CYCLES) != !slot ||
        FIRMPROF_PC_READ(FIRMPROF_MPCER) > FIRMPROF_CODE_CYCLES)
        return false;
    FIRMPROF_PC_WRITE(FIRMPROF_MPCER, FIRMPROF_CODE_CYCLES);
    FIRMPROF_PC_WRITE(FIRMPROF_MPCMR, 1);
    return firmprof_slot_moves(0);
}

FIRMPROF_INLINE void firmprof_slot_close(unsigned slot, uint32_t held)
{
    (void)slot;
    (void)held;
}

/* With interrupts masked until it is given back. Returns the cycle count. */
FIRMPROF_INLINE uint32_t firmprof_slot_borrow(uint32_t code)
{
    FIRMPROF_PC_WRITE(FIRMPROF_MPCER, code);
    return firmprof_slot_read(0);
}

FIRMPROF_INLINE void firmprof_slot_give_back(uint32_t cycles)
{
    FIRMPROF_PC_WRITE(FIRMPROF_MPCER, FIRMPROF_CODE_CYCLES);
    FIRMPROF_PC_WRITE(FIRMPROF_MPCCR, cycles);
}

FIRMPROF_INLINE uint32_t firmprof_slot_wraps(unsigned slot, uint32_t known)
{
    (void)slot;
    return known;
}

#endif
