/* All that differs between CPUs: their registers, their calls and their interrupts. */
#pragma once

#include "qemu.h"

typedef enum {
    FLOW_OTHER,
    FLOW_CALL,
    FLOW_RETURN, /* decoded for Thumb only, where it may end a handler */
    FLOW_EXCEPTION_RETURN
} Flow;

typedef struct {
    Flow flow;
    uint32_t size;
    unsigned level; /* of an Xtensa `rfi` */
} Decoded;

/* Takes cortex-m, armv7a, riscv, xtensa or xtensa-call0. */
bool cpu_select(const char *name);

unsigned cpu_register_count(void);
uint32_t cpu_register(QemuCpu *cpu, unsigned number);
uint32_t cpu_sp(QemuCpu *cpu);

/* Decodes the last instruction of the block that `cpu` is about to run. */
Decoded cpu_decode(QemuCpu *cpu, uint32_t address, uint32_t encoding);

/* Cortex-M has no vector code and no return instruction: it numbers the active exception. */
bool cpu_numbers_exceptions(void);
uint32_t cpu_exception_number(QemuCpu *cpu);

typedef struct {
    uint32_t exception, pc, sp;
} Preempted;

/* At a handler's first instruction: the handler that it preempted, or exception 0. */
Preempted cpu_preempted(QemuCpu *cpu);

/* On the other CPUs, whether the block about to run begins an exception. This is slow. */
bool cpu_at_vector(QemuCpu *cpu, uint32_t address);

/* At a vector that directly follows the return `from` an exception: where that return went.
 * NO_ADDRESS on a CPU that does not show it. */
uint32_t cpu_returned_to(QemuCpu *cpu, Decoded from);

/* Xtensa's alloca exception ends by jumping to a vector, which is then no new exception. */
bool cpu_jumps_to(QemuCpu *cpu, uint32_t from, uint32_t to);
