/* The performance monitor's events, in the order of ESP-IDF's perfmon. A code is a select, then 16
 * bits of mask. */
#ifndef FIRMPROF_ARCH_XTENSA_EVENTS_H
#define FIRMPROF_ARCH_XTENSA_EVENTS_H

#if __has_include(<xtensa/config/core-isa.h>)
#include <xtensa/config/core-isa.h>
#endif

/* Every event but cycles. */
#define FIRMPROF_XTENSA_EVENTS(EVENT)                                                              \
    EVENT(0x010001, "overflow", "Wraps of the counter before this one")                            \
    EVENT(0x020001, "insn_jx", "Jumps through a register")                                         \
    EVENT(0x020002, "insn_callx", "Calls through a register")                                      \
    EVENT(0x020004, "insn_ret", "Returns from functions")                                          \
    EVENT(0x020008, "insn_rf", "Returns from exceptions and interrupts")                           \
    EVENT(0x020010, "insn_branch_taken", "Branches taken, and loops skipped")                      \
    EVENT(0x020020, "insn_j", "Direct jumps")                                                      \
    EVENT(0x020040, "insn_call", "Direct calls")                                                   \
    EVENT(0x020080, "insn_branch_not_taken", "Branches not taken")                                 \
    EVENT(0x020100, "insn_loop_taken", "Hardware loops entered")                                   \
    EVENT(0x020400, "insn_loop_beg", "Loop ends that go round again")                              \
    EVENT(0x020800, "insn_loop_end", "Loop ends that leave the loop")                              \
    EVENT(0x028000, "insn_non_branch", "Instructions that do not transfer control")                \
    EVENT(0x028DFF, "insn_all", "Instructions of every kind")                                      \
    EVENT(0x030002, "d_stall_store_buf_full", "Waiting for room in the store buffer")              \
    EVENT(0x030004, "d_stall_store_buf_conflict", "Waiting for a buffered store to finish")        \
    EVENT(0x030008, "d_stall_cache_miss", "Waiting for the core's data cache")                     \
    EVENT(0x030010, "d_stall_busy", "Waiting for local data memory")                               \
    EVENT(0x030020, "d_stall_in_pif", "Waiting while the bus uses local data memory")              \
    EVENT(0x030040, "d_stall_mht_lookup", "Waiting for the miss-handling table")                   \
    EVENT(0x030080, "d_stall_uncached_load", "Waiting for a load that bypasses the cache")         \
    EVENT(0x030100, "d_stall_bank_conflict", "Waiting because two accesses share a bank")          \
    EVENT(0x040001, "i_stall_cache_miss", "Waiting for the core's instruction cache")              \
    EVENT(0x040002, "i_stall_busy", "Waiting for local instruction memory")                        \
    EVENT(0x040004, "i_stall_in_pif", "Waiting while the bus uses instruction RAM")                \
    EVENT(0x040008, "i_stall_tie_port", "Waiting for an extension's port")                         \
    EVENT(0x040010, "i_stall_external_signal", "Held by the RunStall input")                       \
    EVENT(0x040020, "i_stall_uncached_fetch", "Waiting for a fetch that bypasses the cache")       \
    EVENT(0x040040, "i_stall_fast_l32r", "Waiting for a literal in instruction memory")            \
    EVENT(0x040080, "i_stall_iterative_mul", "Waiting for the multiplier")                         \
    EVENT(0x040100, "i_stall_iterative_div", "Waiting for the divider")                            \
    EVENT(0x050001, "exr_replays", "Replays that no cache miss caused")                            \
    EVENT(0x050002, "exr_level1_int", "Interrupts taken at level 1")                               \
    EVENT(0x050004, "exr_levelh_int", "Interrupts taken above level 1")                            \
    EVENT(0x050008, "exr_debug", "Entries to the debug level")                                     \
    EVENT(0x050010, "exr_nmi", "Non-maskable interrupts taken")                                    \
    EVENT(0x050020, "exr_window", "Register window overflows and underflows")                      \
    EVENT(0x050040, "exr_alloca", "Traps from moving the stack pointer")                           \
    EVENT(0x050080, "exr_other", "Traps of any other cause")                                       \
    EVENT(0x050100, "exr_mem_err", "Memory faults that the hardware repaired")                     \
    EVENT(0x060001, "bubbles_pso", "Empty cycles for power shut-off")                              \
    EVENT(0x060004, "bubbles_r_hold_d_cache_miss", "Empty cycles after a data cache miss")         \
    EVENT(0x060008, "bubbles_r_hold_store_release", "Empty cycles for a releasing store")          \
    EVENT(0x060010, "bubbles_r_hold_reg_dep", "Empty cycles until an operand is ready")            \
    EVENT(0x060020, "bubbles_r_hold_wait", "Empty cycles at a barrier instruction")                \
    EVENT(0x060040, "bubbles_r_hold_halt", "Empty cycles while a TX core is halted")               \
    EVENT(0x060080, "bubbles_cti", "Empty cycles after a transfer of control")                     \
    EVENT(0x060100, "bubbles_waiti", "Empty cycles asleep in waiti")                               \
    FIRMPROF_XTENSA_TLB(EVENT, 0x070000, "i", "Fetches")                                           \
    EVENT(0x080001, "i_mem_cache_hits", "Fetches found in the core's cache")                       \
    EVENT(0x080002, "i_mem_cache_misses", "Fetches not found in the core's cache")                 \
    EVENT(0x080004, "i_mem_iram", "Fetches from local memory")                                     \
    EVENT(0x080008, "i_mem_bypass", "Fetches that went round the cache")                           \
    FIRMPROF_XTENSA_TLB(EVENT, 0x090000, "d", "Data accesses")                                     \
    FIRMPROF_XTENSA_LOADS(EVENT, 0x0A0000, "1")                                                    \
    FIRMPROF_XTENSA_LOADS(EVENT, 0x0D0000, "2")                                                    \
    FIRMPROF_XTENSA_LOADS(EVENT, 0x100000, "3")                                                    \
    FIRMPROF_XTENSA_STORES(EVENT, 0x0B0000, "1")                                                   \
    FIRMPROF_XTENSA_STORES(EVENT, 0x0E0000, "2")                                                   \
    FIRMPROF_XTENSA_STORES(EVENT, 0x110000, "3")                                                   \
    EVENT(0x0C0001, "d_access_u1_cache_misses", "Unit 1's accesses not found in the core's cache") \
    EVENT(0x0F0001, "d_access_u2_cache_misses", "Unit 2's accesses not found in the core's cache") \
    EVENT(0x120001, "d_access_u3_cache_misses", "Unit 3's accesses not found in the core's cache") \
    EVENT(0x160001, "multiple_ls_0s_0l", "Instructions that leave memory alone")                   \
    EVENT(0x160002, "multiple_ls_0s_1l", "Instructions that load once")                            \
    EVENT(0x160004, "multiple_ls_1s_0l", "Instructions that store once")                           \
    EVENT(0x160008, "multiple_ls_1s_1l", "Instructions that both load and store")                  \
    EVENT(0x160010, "multiple_ls_0s_2l", "Instructions that load twice")                           \
    EVENT(0x160020, "multiple_ls_2s_0l", "Instructions that store twice")                          \
    EVENT(0x170001, "outbound_pif_castout", "Bus requests that write a cache line back")           \
    EVENT(0x170002, "outbound_pif_prefetch", "Bus requests that read ahead")                       \
    EVENT(0x180001, "inbound_pif_i_dma", "DMA requests for instruction memory")                    \
    EVENT(0x180002, "inbound_pif_d_dma", "DMA requests for data memory")                           \
    EVENT(0x1A0001, "prefetch_i_hit", "Code that had been read ahead")                             \
    EVENT(0x1A0002, "prefetch_d_hit", "Data that had been read ahead")                             \
    EVENT(0x1A0004, "prefetch_i_miss", "Code that had not been read ahead")                        \
    EVENT(0x1A0008, "prefetch_d_miss", "Data that had not been read ahead")                        \
    EVENT(0x1A0020, "prefetch_d_l1_fill", "Data read ahead straight into the cache")               \
    FIRMPROF_XTENSA_LX7_EVENTS(EVENT)

#define FIRMPROF_XTENSA_TLB(EVENT, select, side, what)                                             \
    EVENT((select) | 1, side "_tlb_hits", what " that the TLB translated")                         \
    EVENT((select) | 2, side "_tlb_replays", what " repeated for want of a TLB entry")             \
    EVENT((select) | 4, side "_tlb_refills", what " for which the hardware loaded an entry")       \
    EVENT((select) | 8, side "_tlb_misses", what " that trapped for want of a TLB entry")

#define FIRMPROF_XTENSA_UNIT(EVENT, select, name, what)                                            \
    EVENT((select) | 1, name "_cache_hits", what " found in the core's cache")                     \
    EVENT((select) | 2, name "_cache_misses", what " not found in the core's cache")               \
    EVENT((select) | 4, name "_local_mem", what " in local memory")

#define FIRMPROF_XTENSA_LOADS(EVENT, select, unit)                                                 \
    FIRMPROF_XTENSA_UNIT(EVENT, select, "d_load_u" unit, "Unit " unit "'s loads")                  \
    EVENT((select) | 8, "d_load_u" unit "_bypass", "Unit " unit "'s loads over the bus")

#define FIRMPROF_XTENSA_STORES(EVENT, select, unit)                                                \
    FIRMPROF_XTENSA_UNIT(EVENT, select, "d_store_u" unit, "Unit " unit "'s stores")                \
    EVENT((select) | 8, "d_store_u" unit "_pif", "Unit " unit "'s stores over the bus")

#if defined(XCHAL_HW_VERSION) && XCHAL_HW_VERSION < 270004
#define FIRMPROF_XTENSA_LAST_SELECT 26
#define FIRMPROF_XTENSA_LX7_EVENTS(EVENT)
#else
#define FIRMPROF_XTENSA_LAST_SELECT 28
#define FIRMPROF_XTENSA_LENGTH(EVENT, bits)                                                        \
    EVENT(0x1C0000 | 1 << ((bits) / 8 - 2), "insn_length_" #bits, "Instructions of " #bits " bits")
#define FIRMPROF_XTENSA_LX7_EVENTS(EVENT)                                                          \
    EVENT(0x1B0001, "idma_active_cycles", "Cycles in which the core's DMA engine works")           \
    FIRMPROF_XTENSA_LENGTH(EVENT, 16)                                                              \
    FIRMPROF_XTENSA_LENGTH(EVENT, 24)                                                              \
    FIRMPROF_XTENSA_LENGTH(EVENT, 32)                                                              \
    FIRMPROF_XTENSA_LENGTH(EVENT, 40)                                                              \
    FIRMPROF_XTENSA_LENGTH(EVENT, 48)                                                              \
    FIRMPROF_XTENSA_LENGTH(EVENT, 56)                                                              \
    FIRMPROF_XTENSA_LENGTH(EVENT, 64)                                                              \
    FIRMPROF_XTENSA_LENGTH(EVENT, 72)                                                              \
    FIRMPROF_XTENSA_LENGTH(EVENT, 80)                                                              \
    FIRMPROF_XTENSA_LENGTH(EVENT, 88)                                                              \
    FIRMPROF_XTENSA_LENGTH(EVENT, 96)                                                              \
    FIRMPROF_XTENSA_LENGTH(EVENT, 104)                                                             \
    FIRMPROF_XTENSA_LENGTH(EVENT, 112)                                                             \
    FIRMPROF_XTENSA_LENGTH(EVENT, 120)                                                             \
    FIRMPROF_XTENSA_LENGTH(EVENT, 128)
#endif

#endif
