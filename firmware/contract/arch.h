/* What a CPU port provides. It also defines:
 *   FIRMPROF_CPU               an enum firmprof_cpu
 *   FIRMPROF_DEFAULT_TIMER     one of FIRMPROF_TIMER_*
 *   FIRMPROF_ARCH_SEMIHOSTING  a header with firmprof_semihost(), if the CPU has semihosting
 *   FIRMPROF_ARCH_MCOUNT       a header with the function that -pg calls, and with
 *                              firmprof_arch_was_preemptible(), given what mask returned
 *   FIRMPROF_ARCH_WALK         a header with firmprof_arch_walk(), if the table is not the way
 *   firmprof_timer_interrupt   which saves a struct firmprof_registers and calls firmprof_sample */
#ifndef FIRMPROF_CONTRACT_ARCH_H
#define FIRMPROF_CONTRACT_ARCH_H

#include "../../common/cpu.h"
#include "../../common/stack.h"
#include "base.h"

/* The interrupted code's state. */
struct firmprof_registers;

/* Takes one sample and sets the timer for the next. Provided by the core. */
void firmprof_sample(const struct firmprof_registers *registers);

/* Gives the PC and the stack pointer. Returns FIRMPROF_END_COUNT, or why no walk can start. */
FIRMPROF_INLINE enum firmprof_end firmprof_arch_frame(const struct firmprof_registers *registers,
                                                      struct firmprof_frame *frame);

FIRMPROF_INLINE uint32_t firmprof_arch_register(const struct firmprof_registers *registers,
                                                unsigned number);

/* The number of the interrupt whose handler was running, or 0 if none was or the CPU cannot tell.
 */
FIRMPROF_INLINE uint32_t firmprof_arch_interrupt(const struct firmprof_registers *registers);

/* The end that a return to `address` stands for, or FIRMPROF_END_COUNT if it is an ordinary one. */
FIRMPROF_INLINE enum firmprof_end firmprof_arch_ends(const struct firmprof_registers *registers,
                                                     uint32_t address);

/* Holds off this core's interrupts, the sampler's too. Nests: unmask takes what mask returned. */
FIRMPROF_INLINE uint32_t firmprof_arch_mask(void);
FIRMPROF_INLINE void firmprof_arch_unmask(uint32_t state);

/* Orders memory accesses, as another core or a probe sees them. */
FIRMPROF_INLINE void firmprof_arch_fence(void);

/* The calling core, from 0 to FIRMPROF_CORES - 1. */
FIRMPROF_INLINE unsigned firmprof_arch_core(void);

#endif
