/* The ARM instructions of ARMv7-A. */
#include "table/isa/arm.h"

static Value shifted_register(const Step *step, uint32_t word)
{
    return bits(word, 6, 4) ? UNKNOWN_VALUE
                            : value_shift_left(arm_read(step, bits(word, 3, 0)), bits(word, 11, 7));
}

static void operate(Step *step, uint32_t word, Value operand)
{
    unsigned operation = bits(word, 24, 21), result = bits(word, 15, 12);
    step->sets_flags = bit(word, 20);
    if (operation >> 2 == 2) /* comparisons */
        return;
    if (result == ARM_PC && step->sets_flags)
        step->flow = FLOW_TRAP_RETURN;
    else
        arm_write(step, result,
                  arm_operate(operation, arm_read(step, bits(word, 19, 16)), operand));
}

static ArmTransfer addressing(uint32_t word, Value offset)
{
    return (ArmTransfer){.first = bits(word, 15, 12),
                         .second = ARM_PC,
                         .base = bits(word, 19, 16),
                         .offset = offset,
                         .load = bit(word, 20),
                         .add = bit(word, 23),
                         .before = bit(word, 24),
                         .write_back = bit(word, 21) || !bit(word, 24)};
}

static void multiply_or_extra_transfer(Step *step, uint32_t word)
{
    unsigned kind = bits(word, 6, 5), low = bits(word, 15, 12);
    if (kind) {
        ArmTransfer transfer = addressing(
            word, bit(word, 22) ? value_constant(bits(word, 11, 8) << 4 | bits(word, 3, 0))
                                : arm_read(step, bits(word, 3, 0)));
        if (!transfer.load && kind > 1) { /* LDRD, STRD */
            transfer.second = low | 1;
            transfer.word = true;
            transfer.load = kind == 2;
        }
        arm_transfer(step, transfer);
    } else if (bit(word, 24)) { /* swaps and exclusives */
        arm_forget(step, low);
        if (bits(word, 23, 20) == 11)
            arm_forget(step, low | 1);
    } else {
        step->sets_flags = bit(word, 20);
        arm_forget(step, bits(word, 19, 16));
        if (bit(word, 23) || bits(word, 23, 21) == 2)
            arm_forget(step, low);
    }
}

static void write_status(Step *step)
{
    step->sets_flags = true;
    step->role = ROLE_UNMASK;
}

static void miscellaneous(Step *step, uint32_t word)
{
    unsigned operation = bits(word, 22, 21), kind = bits(word, 7, 4);
    if (kind >= 8) { /* halfword multiplications */
        arm_forget(step, bits(word, 19, 16));
        if (operation == 2)
            arm_forget(step, bits(word, 15, 12));
    } else if (kind == 0 && bit(word, 21)) {
        write_status(step);
    } else if (kind == 3) {
        step_call(step, arm_read(step, bits(word, 3, 0)), ARM_LR);
    } else if (kind < 3 && operation == 1) {
        step_go(step, FLOW_JUMP, arm_read(step, bits(word, 3, 0)));
    } else if (kind == 6) {
        step->flow = FLOW_TRAP_RETURN;
    } else { /* BKPT, HVC and SMC answer in r0 */
        arm_forget(step, kind == 7 ? 0 : bits(word, 15, 12));
    }
}

static void immediate(Step *step, uint32_t word)
{
    uint32_t byte = bits(word, 7, 0), rotation = 2 * bits(word, 11, 8);
    uint32_t half = bits(word, 19, 16) << 12 | bits(word, 11, 0);
    unsigned kind = bits(word, 24, 20);
    if (kind == 16)
        arm_write(step, bits(word, 15, 12), value_constant(half));
    else if (kind == 20)
        arm_move_top(step, bits(word, 15, 12), half);
    else if (kind == 18 && !bits(word, 19, 16))
        arm_hint(step, byte);
    else if (kind == 18 || kind == 22)
        write_status(step);
    else
        operate(step, word, value_constant(byte >> rotation | byte << (-rotation & 31)));
}

static void media(Step *step, uint32_t word)
{
    unsigned kind = bits(word, 24, 20);
    bool multiplies = kind >> 3 == 2 || kind == 24;
    if (kind == 31 && bits(word, 7, 5) == 7)
        step->flow = FLOW_TRAP;
    else
        arm_forget(step, multiplies ? bits(word, 19, 16) : bits(word, 15, 12));
    if (kind == 20)
        arm_forget(step, bits(word, 15, 12));
}

static Value branch_target(const Step *step, uint32_t word)
{
    return arm_relative(step, sign_extend(bits(word, 23, 0) << 2, 26));
}

static void unconditional(Step *step, uint32_t word)
{
    unsigned group = bits(word, 27, 25);
    if (bits(word, 27, 20) == 0x10 && !bit(word, 16))
        arm_change_state(step, bits(word, 19, 18) == 2, bit(word, 17));
    else if (bits(word, 27, 20) == 0x57)
        step->role = ROLE_BARRIER;
    else if (bits(word, 27, 24) == 4 && !bit(word, 20))
        arm_vector_transfer(step, word);
    else if (group == 4 && bit(word, 20))
        step->flow = FLOW_TRAP_RETURN;
    else if (group == 4) /* SRS */
        arm_forget(step, ARM_SP);
    else if (group == 5)
        step_call(step, value_offset(branch_target(step, word), bits(word, 24, 24) << 1 | 1),
                  ARM_LR);
    else if (group > 5)
        arm_coprocessor(step, word);
}

void a32_execute(Step *step)
{
    uint32_t word = step->word;
    unsigned group = bits(word, 27, 25);
    if (word >> 28 == 15) {
        unconditional(step, word);
    } else if (group == 0 && bit(word, 7) && bit(word, 4)) {
        multiply_or_extra_transfer(step, word);
    } else if (group == 0 && bits(word, 24, 23) == 2 && !bit(word, 20)) {
        miscellaneous(step, word);
    } else if (group == 0) {
        operate(step, word, shifted_register(step, word));
    } else if (group == 1) {
        immediate(step, word);
    } else if (group == 3 && bit(word, 4)) {
        media(step, word);
    } else if (group < 4) {
        ArmTransfer transfer = addressing(word, group == 2 ? value_constant(bits(word, 11, 0))
                                                           : shifted_register(step, word));
        transfer.word = !bit(word, 22);
        arm_transfer(step, transfer);
    } else if (group == 4) {
        arm_transfer_many(step, bits(word, 19, 16), bits(word, 15, 0), bit(word, 20), bit(word, 23),
                          bit(word, 24), bit(word, 21));
        if (step->flow == FLOW_JUMP && bit(word, 22))
            step->flow = FLOW_TRAP_RETURN;
    } else if (group == 5 && bit(word, 24)) {
        step_call(step, branch_target(step, word), ARM_LR);
    } else if (group == 5) {
        step_go(step, FLOW_JUMP, branch_target(step, word));
    } else if (bits(word, 27, 24) == 15) { /* SVC */
        arm_forget(step, 0);
    } else {
        arm_coprocessor(step, word);
    }
}
