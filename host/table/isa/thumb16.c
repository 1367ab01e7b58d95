/* The 16-bit Thumb instructions. */
#include "table/isa/arm.h"

static void shift_add_or_move(Step *step, uint32_t half)
{
    const Value *r = step->machine->r;
    unsigned low = bits(half, 2, 0), high = bits(half, 10, 8);
    Value source = r[bits(half, 5, 3)];
    uint32_t byte = bits(half, 7, 0), third = bits(half, 8, 6);
    switch (bits(half, 13, 11)) {
    case 0:
        arm_write(step, low, value_shift_left(source, bits(half, 10, 6)));
        break;
    case 3:
        arm_write(step, low,
                  bit(half, 10) ? value_offset(source, bit(half, 9) ? -third : third)
                                : arm_operate(bit(half, 9) ? ARM_SUB : ARM_ADD, source, r[third]));
        break;
    case 4:
        arm_write(step, high, value_constant(byte));
        break;
    case 5:
        step->sets_flags = true;
        break;
    case 6:
    case 7:
        arm_write(step, high, value_offset(r[high], bit(half, 11) ? -byte : byte));
        break;
    default:
        arm_forget(step, low);
    }
}

static void operate(Step *step, uint32_t half)
{
    unsigned operation = bits(half, 9, 6), result = bits(half, 2, 0);
    Value source = step->machine->r[bits(half, 5, 3)];
    if (operation == 8 || operation == 10 || operation == 11)
        step->sets_flags = true;
    else if (operation == 9)
        arm_write(step, result, value_subtract(value_constant(0), source));
    else if (operation == ARM_AND || operation == ARM_ORR || operation >= ARM_BIC)
        arm_write(step, result, arm_operate(operation, step->machine->r[result], source));
    else
        arm_forget(step, result);
}

static void high_registers(Step *step, uint32_t half)
{
    unsigned operation = bits(half, 9, 8), result = bits(half, 7, 7) << 3 | bits(half, 2, 0);
    Value value = arm_read(step, bits(half, 6, 3));
    if (operation == 1) {
        step->sets_flags = true;
    } else if (operation == 3) {
        if (bit(half, 7))
            step_call(step, value, ARM_LR);
        else
            step_go(step, FLOW_JUMP, value);
    } else {
        if (operation == 0)
            value = value_add(arm_read(step, result), value);
        if (result == ARM_PC && value.kind == VALUE_CONSTANT)
            value.n |= 1; /* unlike BX, these stay in Thumb */
        arm_write(step, result, value);
    }
}

static void transfer(Step *step, unsigned first, unsigned base, Value offset, bool load, bool word)
{
    arm_transfer(step, (ArmTransfer){first, ARM_PC, base, offset, load, word, true, true, false});
}

static void miscellaneous(Step *step, uint32_t half)
{
    uint32_t list = bits(half, 7, 0), size = 4 * bits(half, 6, 0);
    switch (bits(half, 11, 8)) {
    case 0:
        arm_write(step, ARM_SP, value_offset(arm_read(step, ARM_SP), bit(half, 7) ? -size : size));
        break;
    case 1:
    case 3:
    case 9:
    case 11: /* CBZ, CBNZ */
        step_go(step, FLOW_BRANCH,
                arm_relative(step, bits(half, 9, 9) << 6 | bits(half, 7, 3) << 1));
        break;
    case 2:
    case 10:
        arm_forget(step, bits(half, 2, 0));
        break;
    case 4:
    case 5:
        arm_transfer_many(step, ARM_SP, list | bits(half, 8, 8) << ARM_LR, false, false, true,
                          true);
        break;
    case 6:
        arm_change_state(step, bits(half, 7, 4) == 6, false);
        break;
    case 12:
    case 13:
        arm_transfer_many(step, ARM_SP, list | bits(half, 8, 8) << ARM_PC, true, true, false, true);
        break;
    case 14: /* BKPT: semihosting answers in r0 */
        arm_forget(step, 0);
        break;
    case 15:
        if (bits(half, 3, 0))
            step->it = (uint8_t)list;
        else
            arm_hint(step, bits(half, 7, 4));
        break;
    default:
        step->flow = FLOW_INVALID;
    }
}

void thumb16_execute(Step *step, uint32_t half)
{
    unsigned low = bits(half, 2, 0), middle = bits(half, 5, 3), high = bits(half, 10, 8);
    uint32_t byte = bits(half, 7, 0);
    bool load = bit(half, 11);
    switch (half >> 12) {
    case 4:
        if (load)
            transfer(step, high, ARM_PC, value_constant(4 * byte), true, true);
        else if (bit(half, 10))
            high_registers(step, half);
        else
            operate(step, half);
        break;
    case 5:
        transfer(step, low, middle, arm_read(step, bits(half, 8, 6)), bits(half, 11, 9) >= 3,
                 bits(half, 10, 9) == 0);
        break;
    case 6:
        transfer(step, low, middle, value_constant(4 * bits(half, 10, 6)), load, true);
        break;
    case 7:
    case 8:
        if (load)
            arm_forget(step, low);
        break;
    case 9:
        transfer(step, high, ARM_SP, value_constant(4 * byte), load, true);
        break;
    case 10:
        arm_write(step, high,
                  value_offset(load ? arm_read(step, ARM_SP) : value_constant(arm_aligned_pc(step)),
                               4 * byte));
        break;
    case 11:
        miscellaneous(step, half);
        break;
    case 12:
        arm_transfer_many(step, high, byte, load, true, false, true);
        break;
    case 13:
        if (bits(half, 11, 8) == 15) /* SVC */
            arm_forget(step, 0);
        else if (bits(half, 11, 8) == 14)
            step->flow = FLOW_TRAP;
        else
            step_go(step, FLOW_JUMP, arm_relative(step, sign_extend(byte << 1, 9)));
        break;
    case 14:
        step_go(step, FLOW_JUMP, arm_relative(step, sign_extend(bits(half, 10, 0) << 1, 12)));
        break;
    default:
        shift_add_or_move(step, half);
    }
}
