#include "table/isa/arm.h"

Value arm_operate(ArmOperation operation, Value a, Value b)
{
    switch (operation) {
    case ARM_AND:
        return value_and(a, b);
    case ARM_SUB:
        return value_subtract(a, b);
    case ARM_RSB:
        return value_subtract(b, a);
    case ARM_ADD:
        return value_add(a, b);
    case ARM_ORR:
        return value_or(a, b);
    case ARM_MOV:
        return b;
    case ARM_BIC:
        return value_and(a, value_not(b));
    case ARM_MVN:
        return value_not(b);
    default:
        return UNKNOWN_VALUE;
    }
}

void arm_move_top(Step *step, unsigned number, uint32_t half)
{
    Value low = value_and(arm_read(step, number), value_constant(0xFFFF));
    arm_write(step, number, value_or(low, value_constant(half << 16)));
}

void arm_transfer(Step *step, ArmTransfer transfer)
{
    Machine *machine = step->machine;
    bool from_pc = transfer.base == ARM_PC;
    Value base = from_pc ? value_constant(arm_aligned_pc(step)) : machine->r[transfer.base];
    Value moved = !transfer.add                            ? value_subtract(base, transfer.offset)
                  : transfer.offset.kind == VALUE_CONSTANT ? value_offset(base, transfer.offset.n)
                                                           : value_add(base, transfer.offset);
    Value address = transfer.before ? moved : base, loaded = UNKNOWN_VALUE;
    if (!transfer.load) {
        machine_store(machine, address,
                      transfer.word ? arm_read(step, transfer.first) : UNKNOWN_VALUE);
        if (transfer.second != ARM_PC)
            machine_store(machine, value_offset(address, 4), machine->r[transfer.second]);
    } else if (transfer.word) {
        loaded = from_pc && address.kind == VALUE_CONSTANT ? step_literal(step, address.n)
                                                           : machine_load(machine, address);
        if (transfer.second != ARM_PC)
            machine_set(machine, transfer.second, machine_load(machine, value_offset(address, 4)));
    }
    if (transfer.write_back && !from_pc)
        machine_set(machine, transfer.base, moved);
    /* A narrow load into the PC is a preload hint. */
    if (transfer.load && (transfer.word || transfer.first != ARM_PC))
        arm_write(step, transfer.first, loaded);
}

void arm_transfer_many(Step *step, unsigned base, uint32_t list, bool load, bool increment,
                       bool before, bool write_back)
{
    uint32_t size = 4 * (uint32_t)__builtin_popcount(list);
    Value start = arm_read(step, base);
    Value moved = value_offset(start, increment ? size : -size);
    Value address = value_offset(increment ? start : moved, increment == before ? 4 : 0);
    Value values[16];
    FOR_EACH_BIT (number, list) {
        if (load)
            values[number] = machine_load(step->machine, address);
        else
            machine_store(step->machine, address, arm_read(step, number));
        address = value_offset(address, 4);
    }
    if (write_back)
        arm_write(step, base, moved);
    FOR_EACH_BIT (number, load ? list : 0)
        arm_write(step, number, values[number]);
}

/* Floating point and system registers too. Both encodings agree in the low 28 bits. */
void arm_coprocessor(Step *step, uint32_t word)
{
    unsigned base = bits(word, 19, 16);
    bool floating = bits(word, 11, 9) == 5;
    step->opaque = !floating; /* Helium lives here */
    if (bit(word, 25)) {
        if (!bit(word, 24) && bit(word, 20) && bit(word, 4)) {
            arm_forget(step, bits(word, 15, 12));
            step->sets_flags = true;
        }
    } else if (bits(word, 24, 20) == 5) {
        arm_forget(step, bits(word, 15, 12));
        arm_forget(step, base);
    } else if (bit(word, 21) && base != ARM_PC) {
        Value size = floating                    ? value_constant(4 * bits(word, 7, 0))
                     : bits(word, 12, 7) == 0x1F ? value_constant(4 * bits(word, 6, 0))
                                                 : UNKNOWN_VALUE;
        arm_write(step, base,
                  arm_operate(bit(word, 23) ? ARM_ADD : ARM_SUB, arm_read(step, base), size));
    }
}

/* NEON's element loads and stores. */
void arm_vector_transfer(Step *step, uint32_t word)
{
    unsigned base = bits(word, 19, 16);
    if (bits(word, 3, 0) != ARM_PC && base != ARM_PC)
        arm_write(step, base, value_subtract(arm_read(step, base), UNKNOWN_VALUE));
}

void arm_hint(Step *step, unsigned hint)
{
    step->role = hint == 2 || hint == 3 ? ROLE_SLEEP : ROLE_BARRIER;
    if (hint == 0x0D || hint == 0x1D) /* PACBTI, PAC */
        arm_forget(step, ARM_IP);
}

void arm_change_state(Step *step, bool enables, bool changes_mode)
{
    if (enables)
        step->role = ROLE_UNMASK;
    if (changes_mode) {
        arm_forget(step, ARM_SP);
        arm_forget(step, ARM_LR);
    }
}

static void execute(Step *step)
{
    if (!(step->address & 1)) {
        step->size = 4;
        a32_execute(step);
        return;
    }
    uint32_t half = step->word & 0xFFFF;
    bool in_it_block = step->it;
    step->it = (uint8_t)(step->it & 7 ? (step->it & 0xE0) | (step->it << 1 & 0x1F) : 0);
    step->size = half < 0xE800 ? 2 : 4;
    if (step->size == 4) {
        thumb32_execute(step, half << 16 | step->word >> 16);
    } else {
        step->sets_flags = !in_it_block && half < 0x4400;
        thumb16_execute(step, half);
    }
}

static unsigned condition(const Step *step)
{
    uint32_t word = step->word, code = CONDITION_ALWAYS;
    if (!(step->address & 1))
        code = word >> 28;
    else if (step->it)
        code = step->it >> 4;
    else if ((word & 0xF000) == 0xD000)
        code = bits(word, 11, 8);
    else if ((word & 0xD000F800) == 0x8000F000)
        code = bits(word, 9, 6);
    return MIN(code, CONDITION_ALWAYS);
}

/* LLD fills with 0xD4, and GNU ld follows the `bx pc` of a veneer with 0xE7FD. */
static const Encoding a32_padding[] = {
    {0xE320F000, 4}, {0xE1A00000, 4}, {0, 4}, {0xD4D4D4D4, 4}, {0, 0}};
static const Encoding thumb_padding[] = {{0xBF00, 2}, {0x46C0, 2},     {0, 2}, {0xD4D4, 2},
                                         {0xE7FD, 2}, {0x8000F3AF, 4}, {0, 0}};

const Isa isa_arm = {
    .register_count = ARM_PSP + 1,
    .sp = ARM_SP,
    .link = ARM_LR,
    .preserved = 0x0FF0 | 1u << ARM_SP | 1u << ARM_PC | 1u << ARM_PSP,
    .has_modes = true,
    .execute = execute,
    .condition = condition,
    .padding = {a32_padding, thumb_padding},
};
