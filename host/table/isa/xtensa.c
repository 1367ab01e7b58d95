/* Little-endian Xtensa. Windowed calls and returns are recognised, but not followed. */
#include "table/isa/isa.h"

enum {
    SPECIAL_INTENABLE = 228,
    SPECIAL_PS = 230
};

typedef struct {
    unsigned t, s, r, op1, op2;
} Fields;

static void branch(Step *step, uint32_t offset)
{
    step_go(step, FLOW_BRANCH, value_constant(step->address + 4 + offset));
}

static void control(Step *step, Fields f)
{
    Machine *machine = step->machine;
    switch (f.r) {
    case 0:
        if (f.t >= 12)
            step_call(step, machine->r[f.s], 4 * (f.t & 3));
        else if (f.t == 8 || f.t == 10)
            step_go(step, FLOW_JUMP, machine->r[f.t == 8 ? 0 : f.s]);
        else
            step->flow = f.t ? FLOW_INVALID : FLOW_TRAP;
        break;
    case 1:
        machine_set(machine, f.t, machine->r[f.s]);
        break;
    case 2:
        step->role = ROLE_BARRIER;
        break;
    case 3:
        step->flow = FLOW_TRAP_RETURN;
        break;
    case 4:
    case 5: /* BREAK, SYSCALL and SIMCALL answer in a2 and a3 */
        machine_forget(machine, 2);
        machine_forget(machine, 3);
        step->flow = FLOW_TRAP;
        break;
    case 6:
        machine_forget(machine, f.t);
        step->role = ROLE_UNMASK;
        break;
    case 7:
        step->role = ROLE_SLEEP;
        break;
    default: /* Boolean registers */
        break;
    }
}

static void arithmetic(Step *step, Fields f)
{
    Machine *machine = step->machine;
    Value s = machine->r[f.s], t = machine->r[f.t];
    if (f.op2 == 0)
        control(step, f);
    else if (f.op2 == 1)
        machine_set(machine, f.r, value_and(s, t));
    else if (f.op2 == 2)
        machine_set(machine, f.r, f.s == f.t ? s : value_or(s, t));
    else if (f.op2 >= 8)
        machine_set(machine, f.r,
                    (f.op2 < 12 ? value_add : value_subtract)(value_shift_left(s, f.op2 & 3), t));
    else if (f.op2 == 5) /* the TLB */
        step->opaque = true;
    else if (f.op2 != 4)
        machine_forget(machine, f.r);
    else if (f.r == 6 || f.r >= 14) /* RER, NSA, NSAU */
        machine_forget(machine, f.t);
}

static void register_form(Step *step, Fields f)
{
    Machine *machine = step->machine;
    bool exchanges = f.op1 == 1 && f.op2 == 6, special = exchanges || (f.op1 == 3 && f.op2 < 2);
    if (f.op1 == 0) {
        arithmetic(step, f);
    } else if (special) {
        if (f.op2 != 1)
            machine_forget(machine, f.t);
        unsigned number = f.r << 4 | f.s;
        if (f.op2 != 0 && (number == SPECIAL_PS || number == SPECIAL_INTENABLE))
            step->role = ROLE_UNMASK;
    } else if (f.op1 == 1 && f.op2 < 2) {
        machine_set(machine, f.r, value_shift_left(machine->r[f.s], 32 - (f.op2 << 4 | f.t)));
    } else if (f.op1 > 5 || (f.op1 == 2 && f.op2 < 6) || (f.op1 % 2 && f.op1 < 4 && f.op2 == 15)) {
        step->opaque = true;
    } else {
        machine_forget(machine, f.r);
    }
}

static void transfer(Step *step, Fields f, bool load, uint32_t words)
{
    Machine *machine = step->machine;
    Value address = value_offset(machine->r[f.s], 4 * words);
    if (load)
        machine_set(machine, f.t, machine_load(machine, address));
    else
        machine_store(machine, address, machine->r[f.t]);
}

static void immediate_form(Step *step, Fields f, uint32_t byte)
{
    Machine *machine = step->machine;
    if (f.r == 2 || f.r == 6)
        transfer(step, f, f.r == 2, byte);
    else if (f.r == 10)
        machine_set(machine, f.t, value_constant(sign_extend(f.s << 8 | byte, 12)));
    else if (f.r == 12 || f.r == 13)
        machine_set(machine, f.t,
                    value_offset(machine->r[f.s], sign_extend(byte, 8) << (f.r == 13 ? 8 : 0)));
    else if (f.r >> 2 != 1 && f.r != 15) /* neither a store nor a cache operation */
        machine_forget(machine, f.t);
}

static void jump_form(Step *step, Fields f, uint32_t word)
{
    uint32_t byte = bits(word, 23, 16);
    if (f.t % 4 == 0)
        step_go(step, FLOW_JUMP,
                value_constant(step->address + 4 + sign_extend(bits(word, 23, 6), 18)));
    else if (f.t % 4 == 1)
        branch(step, sign_extend(bits(word, 23, 12), 12));
    else if (f.t == 3) /* ENTRY */
        step->flow = FLOW_INVALID;
    else if (f.t != 7 || f.r < 8)
        branch(step, sign_extend(byte, 8));
    else /* a loop, which may be skipped */
        branch(step, byte);
}

static void narrow_form(Step *step, Fields f, unsigned op0)
{
    Machine *machine = step->machine;
    uint32_t small = (f.t & 7) << 4 | f.r;
    if (op0 < 10)
        transfer(step, f, op0 == 8, f.r);
    else if (op0 == 10)
        machine_set(machine, f.r, value_add(machine->r[f.s], machine->r[f.t]));
    else if (op0 == 11)
        machine_set(machine, f.r, value_offset(machine->r[f.s], f.t ? f.t : ~0u));
    else if (op0 == 12 && f.t < 8)
        machine_set(machine, f.s, value_constant(small < 96 ? small : small - 128));
    else if (op0 == 12)
        branch(step, small & 63);
    else if (f.r == 0)
        machine_set(machine, f.t, machine->r[f.s]);
    else if (f.r != 15 || f.t == 1)
        step->flow = FLOW_INVALID;
    else if (f.t == 0)
        step_go(step, FLOW_JUMP, machine->r[0]);
    else if (f.t == 3)
        step->role = ROLE_BARRIER;
    else
        step->flow = FLOW_TRAP;
}

bool xtensa_loads_literal(const Step *step, uint32_t *address)
{
    if (bits(step->word, 3, 0) != 1)
        return false;
    *address = ((step->address + 3) & ~3u) + 4 * (bits(step->word, 23, 8) | 0xFFFF0000);
    return true;
}

static void execute(Step *step)
{
    uint32_t literal;
    uint32_t word = step->word;
    Fields f = {bits(word, 7, 4), bits(word, 11, 8), bits(word, 15, 12), bits(word, 19, 16),
                bits(word, 23, 20)};
    unsigned op0 = bits(word, 3, 0);
    step->size = op0 < 8 ? 3 : 2;
    if (op0 == 0)
        register_form(step, f);
    else if (xtensa_loads_literal(step, &literal))
        machine_set(step->machine, f.t, step_literal(step, literal));
    else if (op0 == 2)
        immediate_form(step, f, bits(word, 23, 16));
    else if (op0 < 5) /* floating point and MAC16 */
        step->opaque = true;
    else if (op0 == 5)
        step_call(
            step,
            value_constant((step->address & ~3u) + 4 + 4 * sign_extend(bits(word, 23, 6), 18)),
            4 * (f.t & 3));
    else if (op0 == 6)
        jump_form(step, f, word);
    else if (op0 == 7)
        branch(step, sign_extend(bits(word, 23, 16), 8));
    else if (op0 < 14)
        narrow_form(step, f, op0);
    else
        step->flow = FLOW_INVALID;
}

/* Zeros pad too, but many instructions begin with one. */
static const Encoding padding[] = {{0xF03D, 2}, {0x0020F0, 3}, {0, 0}};

const Isa isa_xtensa = {
    .register_count = 16,
    .sp = 1,
    .link = 0,
    .preserved = 0xF002,
    .execute = execute,
    .padding = {padding},
};
