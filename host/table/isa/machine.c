#include "table/isa/machine.h"

static const Value adrift = {VALUE_ADRIFT, 0};

Value value_add(Value a, Value b)
{
    if (a.kind == VALUE_CONSTANT) {
        Value swapped = a;
        a = b;
        b = swapped;
    }
    if (b.kind != VALUE_CONSTANT)
        return value_on_stack(a) || value_on_stack(b) ? adrift : UNKNOWN_VALUE;
    if (a.kind == VALUE_CONSTANT || value_on_stack(a))
        return value_offset(a, b.n);
    return (Value){value_is(a, VALUE_ELEMENT, b.n) ? VALUE_RELATIVE : VALUE_INDEXED, b.n};
}

Value value_subtract(Value a, Value b)
{
    if (b.kind == VALUE_CONSTANT)
        return value_offset(a, -b.n);
    return value_on_stack(a) ? adrift : UNKNOWN_VALUE;
}

Value value_and(Value a, Value b)
{
    if (a.kind == VALUE_CONSTANT && b.kind == VALUE_CONSTANT)
        return value_constant(a.n & b.n);
    /* Calls and exceptions both enter with the stack aligned to 8 bytes. */
    if (value_is(a, VALUE_STACK, 0) && value_is(b, VALUE_CONSTANT, ~7u))
        return a;
    return value_on_stack(a) ? adrift : UNKNOWN_VALUE;
}

Value value_or(Value a, Value b)
{
    return a.kind == VALUE_CONSTANT && b.kind == VALUE_CONSTANT ? value_constant(a.n | b.n)
                                                                : UNKNOWN_VALUE;
}

Value value_not(Value a)
{
    return a.kind == VALUE_CONSTANT ? value_constant(~a.n) : UNKNOWN_VALUE;
}

Value value_shift_left(Value a, unsigned bits)
{
    if (!bits)
        return a;
    return a.kind == VALUE_CONSTANT && bits < 32 ? value_constant(a.n << bits) : UNKNOWN_VALUE;
}

static Value entry_value(const Machine *machine, unsigned number)
{
    return number == machine->sp ? (Value){VALUE_STACK, 0} : (Value){VALUE_ENTRY, number};
}

void machine_enter(Machine *machine, unsigned count, unsigned sp)
{
    *machine =
        (Machine){.count = (uint8_t)count, .sp = (uint8_t)sp, .known = UINT32_MAX >> (32 - count)};
    for (unsigned number = 0; number < count; number++)
        machine->r[number] = entry_value(machine, number);
}

/* An interrupt may overwrite whatever lies below the stack pointer. */
void machine_release_slots(Machine *machine)
{
    Value sp = machine->r[machine->sp];
    if (sp.kind != VALUE_STACK)
        return;
    FOR_EACH_BIT (number, machine->saved)
        if (-machine->depth[number] < (int32_t)sp.n)
            machine->saved &= ~(1u << number);
}

Value machine_load(const Machine *machine, Value address)
{
    if (address.kind == VALUE_INDEXED)
        return (Value){VALUE_ELEMENT, address.n};
    if (address.kind != VALUE_STACK)
        return UNKNOWN_VALUE;
    if ((int32_t)address.n >= 0)
        return (Value){VALUE_ARGUMENT, address.n};
    FOR_EACH_BIT (number, machine->saved)
        if (machine->depth[number] == -address.n)
            return entry_value(machine, number);
    return UNKNOWN_VALUE;
}

void machine_store(Machine *machine, Value address, Value value)
{
    uint32_t depth = -address.n;
    if (address.kind != VALUE_STACK || !depth || depth > UINT16_MAX)
        return;
    FOR_EACH_BIT (number, machine->saved)
        if (machine->depth[number] == depth)
            machine->saved &= ~(1u << number);

    unsigned number = value.kind == VALUE_ENTRY ? value.n : machine->sp;
    Value entry = entry_value(machine, number);
    /* The first copy is the prologue's, and outlives any later one. */
    if (value_is(value, entry.kind, entry.n) && !machine_has_saved(machine, number)) {
        machine->saved |= 1u << number;
        machine->spilled |= 1u << number;
        machine->depth[number] = (uint16_t)depth;
    }
}

bool machine_join(Machine *machine, const Machine *other)
{
    uint32_t saved = machine->saved & other->saved;
    FOR_EACH_BIT (number, saved)
        if (machine->depth[number] != other->depth[number])
            saved &= ~(1u << number);
    bool changed = saved != machine->saved;
    machine->saved = saved;
    machine->written |= other->written;
    machine->spilled |= other->spilled;

    FOR_EACH_BIT (number, machine->known) {
        Value *mine = &machine->r[number], theirs = other->r[number];
        if (value_is(*mine, theirs.kind, theirs.n))
            continue;
        Value joined = value_on_stack(*mine) && value_on_stack(theirs) ? adrift : UNKNOWN_VALUE;
        changed |= joined.kind != mine->kind;
        *mine = joined;
        machine->known &= ~((uint32_t)(joined.kind == VALUE_UNKNOWN) << number);
    }
    return changed;
}
