/* The Armv7 PMU: its cycle counter, then its event counters. */
#ifndef FIRMPROF_ARCH_ARMV7A_COUNTERS_H
#define FIRMPROF_ARCH_ARMV7A_COUNTERS_H

#include "../../contract/counters.h"

#define FIRMPROF_SLOTS 7
#define FIRMPROF_SLOTS_SETTLE() __asm__ volatile("isb")
#define FIRMPROF_RAW_CODES 0xFFu
#define FIRMPROF_CODE_CYCLES 0x11u
#define FIRMPROF_CODE_INSTRUCTIONS 0x08u
#define FIRMPROF_EVENTS(EVENT)                                                                     \
    EVENT(0x01, "l1i_cache_refill", "Level 1 instruction cache misses")                            \
    EVENT(0x02, "l1i_tlb_refill", "Level 1 instruction TLB misses")                                \
    EVENT(0x03, "l1d_cache_refill", "Level 1 data cache misses")                                   \
    EVENT(0x04, "l1d_cache", "Level 1 data cache lookups")                                         \
    EVENT(0x05, "l1d_tlb_refill", "Level 1 data TLB misses")                                       \
    EVENT(0x06, "ld_retired", "Loads")                                                             \
    EVENT(0x07, "st_retired", "Stores")                                                            \
    EVENT(0x09, "exc_taken", "Exceptions entered")                                                 \
    EVENT(0x0A, "exc_return", "Returns from exceptions")                                           \
    EVENT(0x0B, "cid_write_retired", "Changes of CONTEXTIDR")                                      \
    EVENT(0x0C, "pc_write_retired", "Jumps of any kind")                                           \
    EVENT(0x0D, "br_immed_retired", "Branches to a fixed address")                                 \
    EVENT(0x0E, "br_return_retired", "Returns from functions")                                     \
    EVENT(0x0F, "unaligned_ldst_retired", "Loads and stores that are not aligned")                 \
    EVENT(0x10, "br_mis_pred", "Branches predicted wrongly or not at all")                         \
    EVENT(0x12, "br_pred", "Branches open to prediction")                                          \
    EVENT(0x13, "mem_access", "Reads and writes of data")                                          \
    EVENT(0x14, "l1i_cache", "Level 1 instruction cache lookups")                                  \
    EVENT(0x15, "l1d_cache_wb", "Lines written back from the level 1 data cache")                  \
    EVENT(0x16, "l2d_cache", "Level 2 cache lookups")                                              \
    EVENT(0x17, "l2d_cache_refill", "Level 2 cache misses")                                        \
    EVENT(0x18, "l2d_cache_wb", "Lines written back from the level 2 cache")                       \
    EVENT(0x19, "bus_access", "Transfers on the bus")                                              \
    EVENT(0x1A, "memory_error", "Parity and ECC errors in local memory")                           \
    EVENT(0x1B, "inst_spec", "Instructions begun, speculative ones too")                           \
    EVENT(0x1C, "ttbr_write_retired", "Changes of the translation table base")                     \
    EVENT(0x1D, "bus_cycles", "Cycles of the bus's clock")

#define FIRMPROF_PMCR "c9, c12, 0"
#define FIRMPROF_PMCNTENSET "c9, c12, 1"
#define FIRMPROF_PMCNTENCLR "c9, c12, 2"
#define FIRMPROF_PMOVSR "c9, c12, 3"
#define FIRMPROF_PMSWINC "c9, c12, 4"
#define FIRMPROF_PMSELR "c9, c12, 5"
#define FIRMPROF_PMCEID0 "c9, c12, 6"
#define FIRMPROF_PMCCNTR "c9, c13, 0"
#define FIRMPROF_PMXEVTYPER "c9, c13, 1"
#define FIRMPROF_PMXEVCNTR "c9, c13, 2"
#define FIRMPROF_PMINTENCLR "c9, c14, 2"
#define FIRMPROF_ID_DFR0 "c0, c1, 2"

#define FIRMPROF_CP15_READ(name)                                                                   \
    __extension__({                                                                                \
        uint32_t cp15_;                                                                            \
        __asm__ volatile("mrc p15, 0, %0, " name : "=r"(cp15_));                                   \
        cp15_;                                                                                     \
    })
#define FIRMPROF_CP15_WRITE(name, value)                                                           \
    __asm__ volatile("mcr p15, 0, %0, " name "\n\tisb" ::"r"(value))

FIRMPROF_INLINE uint32_t firmprof_pmu_version(void)
{
    return FIRMPROF_CP15_READ(FIRMPROF_ID_DFR0) >> 24 & 15;
}

/* A bit for each of events 0 to 31 that the core has. PMUv1 does not say: these are the ones that
 * Cortex-A8 and A9 share. */
#ifndef FIRMPROF_PMU_EVENTS
#define FIRMPROF_PMU_EVENTS                                                                        \
    (firmprof_pmu_version() >= 2 ? FIRMPROF_CP15_READ(FIRMPROF_PMCEID0) : 0x7BFFFu)
#endif

FIRMPROF_INLINE uint32_t firmprof_pmu_bit(unsigned slot)
{
    return 1u << ((slot - 1) & 31);
}

/* Puts the selection back, since this may have interrupted another reader. */
FIRMPROF_INLINE uint32_t firmprof_slot_read(unsigned slot)
{
    if (!slot)
        return FIRMPROF_CP15_READ(FIRMPROF_PMCCNTR);
    uint32_t selected = FIRMPROF_CP15_READ(FIRMPROF_PMSELR);
    if (slot == 1 && FIRMPROF_LIKELY(!selected))
        return FIRMPROF_CP15_READ(FIRMPROF_PMXEVCNTR);
    FIRMPROF_CP15_WRITE(FIRMPROF_PMSELR, slot - 1);
    uint32_t count = FIRMPROF_CP15_READ(FIRMPROF_PMXEVCNTR);
    FIRMPROF_CP15_WRITE(FIRMPROF_PMSELR, selected);
    return count;
}

FIRMPROF_INLINE void firmprof_slot_close(unsigned slot, uint32_t held)
{
    (void)held;
    if (slot)
        FIRMPROF_CP15_WRITE(FIRMPROF_PMCNTENCLR, firmprof_pmu_bit(slot));
}

/* A counter shows that it works by counting a software increment. */
FIRMPROF_INLINE bool firmprof_pmu_program(unsigned slot, uint32_t code)
{
    uint32_t selected = FIRMPROF_CP15_READ(FIRMPROF_PMSELR), bit = firmprof_pmu_bit(slot);
    FIRMPROF_CP15_WRITE(FIRMPROF_PMSELR, slot - 1);
    FIRMPROF_CP15_WRITE(FIRMPROF_PMINTENCLR, bit);
    FIRMPROF_CP15_WRITE(FIRMPROF_PMXEVTYPER, 0);
    FIRMPROF_CP15_WRITE(FIRMPROF_PMXEVCNTR, 0);
    FIRMPROF_CP15_WRITE(FIRMPROF_PMCNTENSET, bit);
    FIRMPROF_CP15_WRITE(FIRMPROF_PMSWINC, bit);
    bool works = firmprof_slot_moves(slot) || firmprof_slot_read(slot) == 1;
    FIRMPROF_CP15_WRITE(FIRMPROF_PMXEVTYPER, code);
    FIRMPROF_CP15_WRITE(FIRMPROF_PMSELR, selected);
    return works;
}

FIRMPROF_INLINE bool firmprof_slot_open(unsigned slot, uint32_t code, uint32_t filter)
{
    const uint32_t enable = 1, divided = 8, no_pmu = 15;
    (void)filter;
    if (firmprof_pmu_version() == no_pmu)
        return false;
    uint32_t control = FIRMPROF_CP15_READ(FIRMPROF_PMCR);
    if (!(control & enable)) {
        /* Which counters are enabled and selected is unknown after reset. */
        FIRMPROF_CP15_WRITE(FIRMPROF_PMSELR, 0);
        FIRMPROF_CP15_WRITE(FIRMPROF_PMCNTENCLR, 0x7FFFFFFFu);
        FIRMPROF_CP15_WRITE(FIRMPROF_PMCR, control | enable);
    }
    if (!slot) {
        if (code != FIRMPROF_CODE_CYCLES || control & divided)
            return false;
        FIRMPROF_CP15_WRITE(FIRMPROF_PMCNTENSET, firmprof_pmu_bit(slot));
        return firmprof_slot_moves(slot);
    }

    /* A counter that runs already is someone else's. */
    bool always = code == FIRMPROF_CODE_CYCLES || code == FIRMPROF_CODE_INSTRUCTIONS;
    if (slot > (control >> 11 & 31) ||
        FIRMPROF_CP15_READ(FIRMPROF_PMCNTENSET) & firmprof_pmu_bit(slot) ||
        (!always && code < 0x40 && (code >= 32 || !((FIRMPROF_PMU_EVENTS) >> code & 1))))
        return false;
    if (firmprof_pmu_program(slot, code) && (!always || firmprof_slot_moves(slot)))
        return true;
    firmprof_slot_close(slot, 0);
    return false;
}

FIRMPROF_INLINE uint32_t firmprof_slot_wraps(unsigned slot, uint32_t known)
{
    uint32_t wrapped = FIRMPROF_CP15_READ(FIRMPROF_PMOVSR) & firmprof_pmu_bit(slot);
    if (wrapped)
        FIRMPROF_CP15_WRITE(FIRMPROF_PMOVSR, wrapped);
    return known + (wrapped != 0);
}

#endif
