/* What the ARM and Thumb encodings share. */
#pragma once

#include "table/isa/isa.h"

enum {
    ARM_IP = 12,
    ARM_SP = 13,
    ARM_LR = 14,
    ARM_PC = 15,
    ARM_PSP = 16 /* Cortex-M's process stack pointer, followed like a register */
};

/* In the order of the ARM encoding. */
typedef enum {
    ARM_AND,
    ARM_EOR,
    ARM_SUB,
    ARM_RSB,
    ARM_ADD,
    ARM_ORR = 12,
    ARM_MOV,
    ARM_BIC,
    ARM_MVN,
    ARM_OTHER = ARM_EOR
} ArmOperation;

/* A load or store of one register, or of two if `second` is not ARM_PC. */
typedef struct {
    unsigned first, second, base;
    Value offset;
    bool load, word, add, before, write_back;
} ArmTransfer;

static inline Value arm_read(const Step *step, unsigned number)
{
    if (number == ARM_PC)
        return value_constant(step->address & 1 ? step->address + 3 : step->address + 8);
    return step->machine->r[number];
}

/* The PC as literal loads and ADR see it. */
static inline uint32_t arm_aligned_pc(const Step *step)
{
    return arm_read(step, ARM_PC).n & ~3u;
}

/* A write to the PC is a jump. */
static inline void arm_write(Step *step, unsigned number, Value value)
{
    if (number == ARM_PC)
        step_go(step, FLOW_JUMP, value);
    else
        machine_set(step->machine, number, value);
}

/* Where the PC's number means "no register". */
static inline void arm_forget(Step *step, unsigned number)
{
    if (number != ARM_PC)
        machine_forget(step->machine, number);
}

/* The address `offset` bytes from the PC, in the current mode. */
static inline Value arm_relative(const Step *step, uint32_t offset)
{
    return value_constant((arm_read(step, ARM_PC).n + offset) | (step->address & 1));
}

Value arm_operate(ArmOperation operation, Value a, Value b);
void arm_move_top(Step *step, unsigned number, uint32_t half);
void arm_transfer(Step *step, ArmTransfer transfer);
void arm_transfer_many(Step *step, unsigned base, uint32_t list, bool load, bool increment,
                       bool before, bool write_back);
void arm_coprocessor(Step *step, uint32_t word);
void arm_vector_transfer(Step *step, uint32_t word);
void arm_hint(Step *step, unsigned hint);
void arm_change_state(Step *step, bool enables, bool changes_mode);

void a32_execute(Step *step);
void thumb16_execute(Step *step, uint32_t half);
void thumb32_execute(Step *step, uint32_t word); /* the first halfword is the high one */
