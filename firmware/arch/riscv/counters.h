/* mcycle, minstret and the mhpmcounters, whose events each core numbers in its own way. */
#ifndef FIRMPROF_ARCH_RISCV_COUNTERS_H
#define FIRMPROF_ARCH_RISCV_COUNTERS_H

#include "../../contract/counters.h"
#include "csr.h"

/* Names for values of mhpmevent, each as EVENT(value, "name", "description"). */
#ifndef FIRMPROF_EVENTS
#define FIRMPROF_EVENTS(EVENT)
#endif

/* FIRMPROF_RISCV_INSTRUCTIONS may be a 64-bit expression that stands in for minstret. */

#define FIRMPROF_SLOTS 8
#define FIRMPROF_SLOTS_WIDE 1
#define FIRMPROF_RAW_CODES 0xFFFFFFFFu
#define FIRMPROF_CODE_CYCLES 0xFFFFFFFFu
#define FIRMPROF_CODE_INSTRUCTIONS 0xFFFFFFFEu

/* A register's number is part of the instruction, so each slot has its own code. */
#define FIRMPROF_EACH_HPM(DO) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8)

FIRMPROF_INLINE uint32_t firmprof_slot_read(unsigned slot)
{
#ifdef FIRMPROF_RISCV_INSTRUCTIONS
    if (slot == 1)
        return (uint32_t)(FIRMPROF_RISCV_INSTRUCTIONS);
#endif
#define FIRMPROF_READ_HPM(n)                                                                       \
    if (slot + 1 == (n))                                                                           \
        return FIRMPROF_CSR_READ(mhpmcounter##n);
    FIRMPROF_EACH_HPM(FIRMPROF_READ_HPM)
    return slot ? FIRMPROF_CSR_READ(minstret) : FIRMPROF_CSR_READ(mcycle);
}

FIRMPROF_INLINE uint32_t firmprof_slot_wraps(unsigned slot, uint32_t known)
{
    (void)known;
#ifdef FIRMPROF_RISCV_INSTRUCTIONS
    if (slot == 1)
        return (uint32_t)((FIRMPROF_RISCV_INSTRUCTIONS) >> 32);
#endif
#define FIRMPROF_READ_HPM_HIGH(n)                                                                  \
    if (slot + 1 == (n))                                                                           \
        return FIRMPROF_CSR_READ(mhpmcounter##n##h);
    FIRMPROF_EACH_HPM(FIRMPROF_READ_HPM_HIGH)
    return slot ? FIRMPROF_CSR_READ(minstreth) : FIRMPROF_CSR_READ(mcycleh);
}

/* Takes the trap of a register that the core lacks: skips the instruction and clears t1. Some cores
 * keep only the top 24 bits of mtvec. */
__asm__(".pushsection .text.firmprof_absent_csr, \"ax\", @progbits\n"
        ".balign 256\n"
        ".globl firmprof_absent_csr\n"
        ".type firmprof_absent_csr, @function\n"
        "firmprof_absent_csr:\n"
        "    csrr t1, mepc\n"
        "    addi t1, t1, 4\n"
        "    csrw mepc, t1\n"
        "    li t1, 0\n"
        "    mret\n"
        ".size firmprof_absent_csr, . - firmprof_absent_csr\n"
        ".popsection");
void firmprof_absent_csr(void);

/* Whether none of `instructions` trapped; they may use `value` as %1. */
#define FIRMPROF_CSR_TRY(instructions, value)                                                      \
    __extension__({                                                                                \
        uint32_t done_;                                                                            \
        __asm__ volatile("li t1, 1\n\t" instructions "\n\tmv %0, t1"                               \
                         : "=r"(done_)                                                             \
                         : "r"(value)                                                              \
                         : "t1", "memory");                                                        \
        done_ != 0;                                                                                \
    })

/* A counter that is only a name keeps neither an event nor a count. One with an event already is
 * someone else's. */
#define FIRMPROF_OPEN_HPM(n)                                                                       \
    if (slot + 1 == (n)) {                                                                         \
        if (!FIRMPROF_CSR_TRY("csrr zero, mhpmcounter" #n "\n\tcsrr zero, mhpmcounter" #n          \
                              "h\n\tcsrr zero, mhpmevent" #n,                                      \
                              0) ||                                                                \
            FIRMPROF_CSR_READ(mhpmevent##n))                                                       \
            return false;                                                                          \
        FIRMPROF_CSR(csrw, mhpmevent##n, code);                                                    \
        FIRMPROF_CSR(csrw, mhpmcounter##n, 1);                                                     \
        works = FIRMPROF_CSR_READ(mhpmevent##n) == code && FIRMPROF_CSR_READ(mhpmcounter##n);      \
    }

FIRMPROF_INLINE void firmprof_slot_close(unsigned slot, uint32_t held)
{
    (void)held;
#define FIRMPROF_CLOSE_HPM(n)                                                                      \
    if (slot + 1 == (n))                                                                           \
        FIRMPROF_CSR(csrw, mhpmevent##n, 0);
    FIRMPROF_EACH_HPM(FIRMPROF_CLOSE_HPM)
}

FIRMPROF_INLINE bool firmprof_slot_try(unsigned slot, uint32_t code)
{
    /* Some cores come out of reset with their counters inhibited. */
    (void)FIRMPROF_CSR_TRY("csrc 0x320, %1", slot ? 2u << slot : 1u);
    if (slot == 0)
        return FIRMPROF_CSR_TRY("csrr zero, mcycle\n\tcsrr zero, mcycleh", 0) &&
               firmprof_slot_moves(0);
    if (slot == 1)
        return FIRMPROF_CSR_TRY("csrr zero, minstret\n\tcsrr zero, minstreth", 0) &&
               firmprof_slot_moves(1);
    bool works = false;
    FIRMPROF_EACH_HPM(FIRMPROF_OPEN_HPM)
    if (!works)
        firmprof_slot_close(slot, 0);
    return works;
}

FIRMPROF_INLINE bool firmprof_slot_open(unsigned slot, uint32_t code, uint32_t filter)
{
    (void)filter;
    if (slot < 2 ? code != FIRMPROF_CODE_CYCLES - slot
                 : !code || code >= FIRMPROF_CODE_INSTRUCTIONS)
        return false;
    uint32_t vector = FIRMPROF_CSR_READ(mtvec), status = FIRMPROF_CSR_READ(mstatus);
    uint32_t pc = FIRMPROF_CSR_READ(mepc), cause = FIRMPROF_CSR_READ(mcause);
    FIRMPROF_CSR(csrw, mtvec, (uintptr_t)firmprof_absent_csr | (vector & 3));
    bool works = firmprof_slot_try(slot, code);
    FIRMPROF_CSR(csrw, mtvec, vector);
    FIRMPROF_CSR(csrw, mepc, pc);
    FIRMPROF_CSR(csrw, mcause, cause);
    FIRMPROF_CSR(csrw, mstatus, status);
    return works;
}

#endif
