/* RV32IMAFDC, with Zcb and Zcmp. */
#include "table/isa/isa.h"

enum {
    RA = 1,
    SP = 2,
    S0 = 8,
    A0 = 10,
    A1 = 11,
    S2 = 18
};

static Value get(const Step *step, unsigned number)
{
    return number ? step->machine->r[number] : value_constant(0);
}

static void set(Step *step, unsigned number, Value value)
{
    if (number)
        machine_set(step->machine, number, value);
}

static Value relative(const Step *step, uint32_t offset, unsigned width)
{
    return value_constant(step->address + sign_extend(offset, width));
}

static void load(Step *step, unsigned number, unsigned base, uint32_t offset)
{
    set(step, number, machine_load(step->machine, value_offset(get(step, base), offset)));
}

static void store(Step *step, unsigned number, unsigned base, uint32_t offset)
{
    machine_store(step->machine, value_offset(get(step, base), offset), get(step, number));
}

static void jump(Step *step, Value target, unsigned link)
{
    if (target.kind == VALUE_CONSTANT)
        target.n &= ~1u;
    if (link)
        step_call(step, target, link);
    else
        step_go(step, FLOW_JUMP, target);
}

/* A debugger or a kernel answers in the argument registers. */
static void trap(Step *step)
{
    set(step, A0, UNKNOWN_VALUE);
    set(step, A1, UNKNOWN_VALUE);
    step->flow = FLOW_TRAP;
}

static void system_instruction(Step *step, uint32_t word)
{
    enum {
        WFI = 0x105,
        SSTATUS = 0x100,
        MSTATUS = 0x300,
        MIE = 0x304,
        CYCLE = 0xC00
    };
    unsigned operation = bits(word, 13, 12), code = word >> 20;
    bool undefined = operation == 1 && code == CYCLE; /* UNIMP */
    if (undefined || (!bits(word, 14, 12) && code < 2)) {
        trap(step);
    } else if (bits(word, 14, 12)) {
        set(step, bits(word, 11, 7), UNKNOWN_VALUE);
        if (operation != 3 && (code == MSTATUS || code == SSTATUS || code == MIE))
            step->role = ROLE_UNMASK;
    } else if (code == WFI) {
        step->role = ROLE_SLEEP;
    } else if ((code & 0xFF) == 2) {
        step->flow = FLOW_TRAP_RETURN;
    }
}

static Value operate_on_immediate(Value source, unsigned operation, uint32_t immediate)
{
    if (operation == 0)
        return value_offset(source, immediate);
    if (operation == 1)
        return value_shift_left(source, immediate);
    return operation == 7 ? value_and(source, value_constant(immediate)) : UNKNOWN_VALUE;
}

static Value operate(Value a, Value b, unsigned operation, unsigned group)
{
    if (operation == 0 && group == 0)
        return value_add(a, b);
    if (operation == 0 && group == 0x20)
        return value_subtract(a, b);
    if (group == 0x10 && operation % 2 == 0) /* SH1ADD to SH3ADD */
        return value_add(value_shift_left(a, operation / 2), b);
    return operation == 7 && group == 0 ? value_and(a, b) : UNKNOWN_VALUE;
}

static void execute_full(Step *step, uint32_t word)
{
    unsigned rd = bits(word, 11, 7), rs1 = bits(word, 19, 15), rs2 = bits(word, 24, 20);
    unsigned operation = bits(word, 14, 12), group = word >> 25;
    uint32_t immediate = sign_extend(word >> 20, 12), upper = word & 0xFFFFF000;
    switch (bits(word, 6, 2)) {
    case 0x00:
        if (operation == 2)
            load(step, rd, rs1, immediate);
        else
            set(step, rd, UNKNOWN_VALUE);
        break;
    case 0x03:
        step->role = ROLE_BARRIER;
        break;
    case 0x04:
        set(step, rd, operate_on_immediate(get(step, rs1), operation, immediate));
        step->role = rd ? ROLE_OTHER : ROLE_BARRIER;
        break;
    case 0x05:
        set(step, rd, value_constant(step->address + upper));
        break;
    case 0x08:
        if (operation == 2)
            store(step, rs2, rs1, (immediate & ~31u) | rd);
        break;
    case 0x0B:
        set(step, rd, UNKNOWN_VALUE);
        break;
    case 0x0C:
        set(step, rd, operate(get(step, rs1), get(step, rs2), operation, group));
        break;
    case 0x0D:
        set(step, rd, value_constant(upper));
        break;
    case 0x14: /* floating point: comparisons, conversions and moves give integers */
        if (group >> 2 == 0x14 || group >> 2 == 0x18 || group >> 2 == 0x1C)
            set(step, rd, UNKNOWN_VALUE);
        break;
    case 0x18:
        step_go(step, FLOW_BRANCH,
                relative(step,
                         bits(word, 31, 31) << 12 | bits(word, 7, 7) << 11 |
                             bits(word, 30, 25) << 5 | bits(word, 11, 8) << 1,
                         13));
        break;
    case 0x19:
        jump(step, value_offset(get(step, rs1), immediate), rd);
        break;
    case 0x1B:
        jump(step,
             relative(step,
                      bits(word, 31, 31) << 20 | bits(word, 19, 12) << 12 |
                          bits(word, 20, 20) << 11 | bits(word, 30, 21) << 1,
                      21),
             rd);
        break;
    case 0x1C:
        system_instruction(step, word);
        break;
    case 0x01:
    case 0x09:
    case 0x10:
    case 0x11:
    case 0x12:
    case 0x13: /* floating-point loads, stores and multiply-adds */
        break;
    default:
        step->opaque = true;
    }
}

static unsigned saved_register(unsigned index)
{
    return index < 2 ? S0 + index : S2 + index - 2;
}

static void execute_zcmp(Step *step, uint32_t half)
{
    unsigned kind = bits(half, 12, 8), list = bits(half, 7, 4);
    if (kind < 4) { /* CM.JT, CM.JALT */
        jump(step, UNKNOWN_VALUE, bits(half, 9, 2) < 32 ? 0 : RA);
        return;
    }
    if (kind < 16) { /* CM.MVA01S, CM.MVSA01 */
        set(step, bit(half, 6) ? A0 : saved_register(bits(half, 9, 7)), UNKNOWN_VALUE);
        set(step, bit(half, 6) ? A1 : saved_register(bits(half, 4, 2)), UNKNOWN_VALUE);
        return;
    }
    if (list < 4 || (kind & 0x19) != 0x18) {
        step->flow = FLOW_INVALID;
        return;
    }
    bool push = kind == 0x18;
    unsigned count = list == 15 ? 13 : list - 3;
    uint32_t size = 16 * ((count + 3) / 4 + bits(half, 3, 2));
    for (unsigned i = 0; i < count; i++)
        (push ? store : load)(step, i ? saved_register(i - 1) : RA, SP,
                              (push ? 0 : size) - 4 * (count - i));
    set(step, SP, value_offset(get(step, SP), push ? -size : size));
    if (kind == 0x1C)
        set(step, A0, value_constant(0));
    if (kind >= 0x1C)
        jump(step, get(step, RA), 0);
}

static void jump_move_or_add(Step *step, unsigned rd, unsigned rs2, bool second_form)
{
    if (rs2)
        set(step, rd, second_form ? value_add(get(step, rd), get(step, rs2)) : get(step, rs2));
    else if (rd)
        jump(step, get(step, rd), second_form ? RA : 0);
    else
        trap(step);
}

static void execute_compressed(Step *step, uint32_t half)
{
    unsigned rd = bits(half, 11, 7), rs2 = bits(half, 6, 2);
    unsigned high = 8 + bits(half, 9, 7), low = 8 + bits(half, 4, 2);
    uint32_t top = bits(half, 12, 12), immediate = sign_extend(top << 5 | rs2, 6);
    uint32_t offset = bits(half, 5, 5) << 6 | bits(half, 12, 10) << 3 | bits(half, 6, 6) << 2;
    /* In octal: the quadrant, then the function. */
    switch (bits(half, 1, 0) << 3 | half >> 13) {
    case 000:
        if (half)
            set(step, low,
                value_offset(get(step, SP), bits(half, 10, 7) << 6 | bits(half, 12, 11) << 4 |
                                                bits(half, 5, 5) << 3 | bits(half, 6, 6) << 2));
        else
            trap(step);
        break;
    case 002:
        load(step, low, high, offset);
        break;
    case 004: /* Zcb's narrow loads and stores */
        if (!bit(half, 11))
            set(step, low, UNKNOWN_VALUE);
        break;
    case 006:
        store(step, low, high, offset);
        break;
    case 010:
        set(step, rd, value_offset(get(step, rd), immediate));
        step->role = rd ? ROLE_OTHER : ROLE_BARRIER;
        break;
    case 011:
    case 015:
        jump(step,
             relative(step,
                      top << 11 | bits(half, 8, 8) << 10 | bits(half, 10, 9) << 8 |
                          bits(half, 6, 6) << 7 | bits(half, 7, 7) << 6 | bits(half, 2, 2) << 5 |
                          bits(half, 11, 11) << 4 | bits(half, 5, 3) << 1,
                      12),
             bit(half, 15) ? 0 : RA);
        break;
    case 012:
        set(step, rd, value_constant(immediate));
        break;
    case 013:
        offset = top << 9 | bits(half, 4, 3) << 7 | bits(half, 5, 5) << 6 | bits(half, 2, 2) << 5 |
                 bits(half, 6, 6) << 4;
        set(step, rd,
            rd == SP ? value_offset(get(step, SP), sign_extend(offset, 10))
                     : value_constant(immediate << 12));
        break;
    case 014:
        set(step, high,
            bits(half, 12, 10) == 3 && !bits(half, 6, 5)
                ? value_subtract(get(step, high), get(step, low))
                : UNKNOWN_VALUE);
        break;
    case 016:
    case 017:
        step_go(step, FLOW_BRANCH,
                relative(step,
                         top << 8 | bits(half, 6, 5) << 6 | bits(half, 2, 2) << 5 |
                             bits(half, 11, 10) << 3 | bits(half, 4, 3) << 1,
                         9));
        break;
    case 020:
        set(step, rd, value_shift_left(get(step, rd), rs2));
        break;
    case 022:
        load(step, rd, SP, bits(half, 3, 2) << 6 | top << 5 | bits(half, 6, 4) << 2);
        break;
    case 024:
        jump_move_or_add(step, rd, rs2, top);
        break;
    case 025:
        if (step->zcmp)
            execute_zcmp(step, half);
        break;
    case 026:
        store(step, rs2, SP, bits(half, 8, 7) << 6 | bits(half, 12, 9) << 2);
        break;
    default: /* floating-point loads and stores */
        break;
    }
}

static void execute(Step *step)
{
    step->size = bits(step->word, 1, 0) == 3 ? 4 : 2;
    if (step->size == 2)
        execute_compressed(step, step->word & 0xFFFF);
    else if (bits(step->word, 4, 2) == 7)
        step->flow = FLOW_INVALID;
    else
        execute_full(step, step->word);
}

static const Encoding padding[] = {{0x0001, 2}, {0x00000013, 4}, {0, 2}, {0, 0}};

const Isa isa_riscv = {
    .register_count = 32,
    .sp = SP,
    .link = RA,
    .preserved = 0x0FFC031D,
    .execute = execute,
    .padding = {padding},
};
