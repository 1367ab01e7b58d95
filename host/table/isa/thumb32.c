/* The 32-bit Thumb instructions of ARMv7-A, ARMv7-M and ARMv8-M. */
#include "table/isa/arm.h"

enum {
    SPECIAL_MSP = 8,
    SPECIAL_PSP = 9,
    SPECIAL_CONTROL = 20,
    SECURE_GATEWAY = 0x697FE97F /* without its top bit */
};

static void transfer_many(Step *step, uint32_t word)
{
    bool increment = bit(word, 23), load = bit(word, 20);
    if (increment != bit(word, 24))
        arm_transfer_many(step, bits(word, 19, 16), bits(word, 15, 0), load, increment, !increment,
                          bit(word, 21));
    else if (load)
        step->flow = FLOW_TRAP_RETURN;
    else /* SRS */
        arm_forget(step, ARM_SP);
}

static void dual_or_exclusive(Step *step, uint32_t word)
{
    unsigned first = bits(word, 15, 12), second = bits(word, 11, 8), kind = bits(word, 7, 4);
    bool load = bit(word, 20);
    if (bits(word, 30, 0) == SECURE_GATEWAY)
        return;
    if (bit(word, 24) || bit(word, 21)) {
        arm_transfer(step, (ArmTransfer){first, second, bits(word, 19, 16),
                                         value_constant(4 * bits(word, 7, 0)), load, true,
                                         bit(word, 23), bit(word, 24), bit(word, 21)});
    } else if (!bit(word, 23)) {
        arm_forget(step, load ? first : second);
    } else if (!load) {
        arm_forget(step, bits(word, 3, 0));
    } else if (kind > 1) {
        arm_forget(step, first);
        arm_forget(step, second);
    } else if (bits(word, 19, 16) == ARM_PC) {
        step->flow = kind ? FLOW_HALF_TABLE : FLOW_BYTE_TABLE;
    } else {
        step_go(step, FLOW_JUMP, (Value){VALUE_INDEXED, 0});
    }
}

static void operate(Step *step, uint32_t word, Value operand)
{
    static const uint8_t operations[16] = {
        ARM_AND, ARM_BIC,   ARM_ORR,   ARM_OTHER, ARM_OTHER, ARM_OTHER, ARM_OTHER, ARM_OTHER,
        ARM_ADD, ARM_OTHER, ARM_OTHER, ARM_OTHER, ARM_OTHER, ARM_SUB,   ARM_RSB,   ARM_OTHER};
    unsigned code = bits(word, 24, 21), source = bits(word, 19, 16), result = bits(word, 11, 8);
    ArmOperation operation = operations[code];
    if (source == ARM_PC && (code == 2 || code == 3))
        operation = code == 2 ? ARM_MOV : ARM_MVN;
    step->sets_flags = bit(word, 20);
    if (result != ARM_PC)
        arm_write(step, result, arm_operate(operation, arm_read(step, source), operand));
}

static void operate_on_register(Step *step, uint32_t word)
{
    unsigned source = bits(word, 3, 0);
    /* ARMv8.1-M puts its long shifts and conditional selects in the holes of ORRS. */
    step->opaque = bits(word, 24, 20) == 5 && (source == ARM_SP || source == ARM_PC);
    bool plain = !step->opaque && !bit(word, 15) && bits(word, 5, 4) == 0;
    unsigned shift = bits(word, 14, 12) << 2 | bits(word, 7, 6);
    operate(step, word, plain ? value_shift_left(arm_read(step, source), shift) : UNKNOWN_VALUE);
}

static uint32_t expand_immediate(uint32_t code)
{
    static const uint32_t spread[] = {1, 0x00010001, 0x01000100, 0x01010101};
    if (code < 0x400)
        return (code & 0xFF) * spread[code >> 8];
    return (0x80 | (code & 0x7F)) << (32 - (code >> 7));
}

static void operate_on_immediate(Step *step, uint32_t word)
{
    uint32_t code = bits(word, 26, 26) << 11 | bits(word, 14, 12) << 8 | bits(word, 7, 0);
    unsigned source = bits(word, 19, 16), result = bits(word, 11, 8), kind = bits(word, 24, 20);
    Value base = source == ARM_PC ? value_constant(arm_aligned_pc(step)) : arm_read(step, source);
    if (!bit(word, 25))
        operate(step, word, value_constant(expand_immediate(code)));
    else if (kind == 0 || kind == 10)
        arm_write(step, result, value_offset(base, kind ? -code : code));
    else if (kind == 4)
        arm_write(step, result, value_constant(source << 12 | code));
    else if (kind == 12)
        arm_move_top(step, result, source << 12 | code);
    else
        arm_forget(step, result);
}

static void write_special(Step *step, uint32_t word)
{
    Machine *machine = step->machine;
    unsigned special = bits(word, 7, 0);
    step->sets_flags = true;
    if (special == SPECIAL_MSP)
        machine_forget(machine, ARM_SP);
    else if (special == SPECIAL_PSP)
        machine_set(machine, ARM_PSP, arm_read(step, bits(word, 19, 16)));
    else if (special != SPECIAL_CONTROL)
        step->role = ROLE_UNMASK;
    else if (!value_is(machine->r[ARM_PSP], VALUE_ENTRY, ARM_PSP))
        machine_set(machine, ARM_SP, machine->r[ARM_PSP]);
}

static void control(Step *step, uint32_t word)
{
    switch (bits(word, 26, 20)) {
    case 0x38:
    case 0x39:
        write_special(step, word);
        break;
    case 0x3A:
        if (bits(word, 10, 8))
            arm_change_state(step, bits(word, 10, 9) == 2, bit(word, 8));
        else
            arm_hint(step, bits(word, 7, 0));
        break;
    case 0x3B:
        step->role = ROLE_BARRIER;
        break;
    case 0x3D:
        step->flow = FLOW_TRAP_RETURN;
        break;
    case 0x3E:
    case 0x3F:
        arm_forget(step, bits(word, 11, 8));
        break;
    case 0x7E:
    case 0x7F: /* HVC, SMC, UDF */
        arm_forget(step, 0);
        step->flow = FLOW_TRAP;
        break;
    default:
        step->flow = FLOW_INVALID;
    }
}

/* ARMv8.1-M's low-overhead loops, which count in LR. */
static void loop(Step *step, uint32_t word)
{
    uint32_t distance = bits(word, 10, 1) << 2 | bits(word, 11, 11) << 1;
    bool ends = bits(word, 19, 16) == ARM_PC;
    if (bits(word, 26, 23))
        return;
    if (!bit(word, 13))
        step_go(step, FLOW_BRANCH, arm_relative(step, ends ? -distance : distance));
    if (bit(word, 13) ? !ends && !bit(word, 11) : !ends || !bit(word, 21))
        arm_forget(step, ARM_LR);
}

static void branch(Step *step, uint32_t word)
{
    uint32_t sign = bits(word, 26, 26), j1 = bits(word, 13, 13), j2 = bits(word, 11, 11);
    uint32_t low = bits(word, 10, 0) << 1;
    uint32_t near = sign << 20 | j2 << 19 | j1 << 18 | bits(word, 21, 16) << 12 | low;
    uint32_t far = sign_extend(sign << 24 | (j1 ^ sign ^ 1) << 23 | (j2 ^ sign ^ 1) << 22 |
                                   bits(word, 25, 16) << 12 | low,
                               25);
    if (bit(word, 12) && bit(word, 14))
        step_call(step, arm_relative(step, far), ARM_LR);
    else if (bit(word, 12))
        step_go(step, FLOW_JUMP, arm_relative(step, far));
    else if (bit(word, 14) && bit(word, 0))
        loop(step, word);
    else if (bit(word, 14))
        step_call(step, value_constant(arm_aligned_pc(step) + far), ARM_LR);
    else if (bits(word, 25, 23) != 7)
        step_go(step, FLOW_JUMP, arm_relative(step, sign_extend(near, 21)));
    else
        control(step, word);
}

static void transfer(Step *step, uint32_t word)
{
    ArmTransfer it = {.first = bits(word, 15, 12),
                      .second = ARM_PC,
                      .base = bits(word, 19, 16),
                      .load = bit(word, 20),
                      .word = bits(word, 22, 21) == 2,
                      .add = true,
                      .before = true};
    if (it.base == ARM_PC || bit(word, 23)) {
        it.offset = value_constant(bits(word, 11, 0));
        it.add = bit(word, 23);
    } else if (bit(word, 11)) {
        it.offset = value_constant(bits(word, 7, 0));
        it.before = bit(word, 10);
        it.add = bit(word, 9);
        it.write_back = bit(word, 8);
    } else {
        it.offset = value_shift_left(arm_read(step, bits(word, 3, 0)), bits(word, 5, 4));
    }
    arm_transfer(step, it);
}

void thumb32_execute(Step *step, uint32_t word)
{
    unsigned group = bits(word, 28, 25);
    if (group == 4 && bit(word, 22)) {
        dual_or_exclusive(step, word);
    } else if (group == 4) {
        transfer_many(step, word);
    } else if (group == 5) {
        operate_on_register(step, word);
    } else if (bits(word, 27, 26) == 3) {
        arm_coprocessor(step, word);
    } else if (group < 12 && bit(word, 15)) {
        branch(step, word);
    } else if (group < 12) {
        operate_on_immediate(step, word);
    } else if (group == 12 && bit(word, 24) && !bit(word, 20)) {
        arm_vector_transfer(step, word);
    } else if (group == 12) {
        transfer(step, word);
    } else { /* shifts, extensions, multiplications and divisions */
        step->sets_flags = bits(word, 24, 23) == 0 && bit(word, 20);
        arm_forget(step, bits(word, 11, 8));
        if (bits(word, 24, 23) == 3)
            arm_forget(step, bits(word, 15, 12));
    }
}
