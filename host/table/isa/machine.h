/* What is known of a CPU's registers and stack at one instruction, on every path that leads there.
 * Everything is relative to the moment when the routine was entered. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef enum {
    VALUE_UNKNOWN,
    VALUE_CONSTANT, /* n */
    VALUE_STACK,    /* CFA + n */
    VALUE_ADRIFT,   /* somewhere on the same stack */
    VALUE_ENTRY,    /* what register n held on entry */
    VALUE_ARGUMENT, /* the caller's word at CFA + n */
    VALUE_INDEXED,  /* n + something */
    VALUE_ELEMENT,  /* a word of the table at n */
    VALUE_RELATIVE, /* n + a word of the table at n */
} ValueKind;

typedef struct {
    ValueKind kind;
    uint32_t n;
} Value;

#define UNKNOWN_VALUE ((Value){VALUE_UNKNOWN, 0})

enum {
    MACHINE_REGISTERS = 32
};

typedef struct {
    uint8_t count, sp;
    uint32_t known;                    /* the value of any other register is unknown */
    uint32_t saved;                    /* the registers whose entry value is on the stack */
    uint32_t written;                  /* History, which a join ignores: the registers written, */
    uint32_t spilled;                  /* and those ever saved. */
    uint16_t depth[MACHINE_REGISTERS]; /* how many bytes below the CFA each was saved */
    Value r[MACHINE_REGISTERS];
} Machine;

/* Runs the statement that follows for each set bit of `mask`. */
#define FOR_EACH_BIT(bit, mask)                                                                    \
    for (uint32_t bit##_rest = (mask), (bit) = 0;                                                  \
         bit##_rest && ((bit) = (uint32_t)__builtin_ctz(bit##_rest), true);                        \
         bit##_rest &= bit##_rest - 1)

static inline Value value_constant(uint32_t n)
{
    return (Value){VALUE_CONSTANT, n};
}

static inline bool value_is(Value value, ValueKind kind, uint32_t n)
{
    return !memcmp(&value, &(Value){kind, n}, sizeof value);
}

static inline bool value_on_stack(Value value)
{
    return value.kind == VALUE_STACK || value.kind == VALUE_ADRIFT;
}

static inline Value value_offset(Value value, uint32_t offset)
{
    if (value.kind == VALUE_CONSTANT || value.kind == VALUE_STACK || value.kind == VALUE_INDEXED)
        return (Value){value.kind, value.n + offset};
    return !offset || value.kind == VALUE_ADRIFT ? value : UNKNOWN_VALUE;
}

Value value_add(Value a, Value b);
Value value_subtract(Value a, Value b);
Value value_and(Value a, Value b);
Value value_or(Value a, Value b);
Value value_not(Value a);
Value value_shift_left(Value a, unsigned bits);

void machine_enter(Machine *machine, unsigned count, unsigned sp);
void machine_release_slots(Machine *machine);

/* Faster than assignment: it leaves out the registers that the CPU does not have. */
static inline void machine_copy(Machine *to, const Machine *from)
{
    memcpy(to, from, offsetof(Machine, r) + from->count * sizeof(Value));
}

static inline void machine_set(Machine *machine, unsigned number, Value value)
{
    machine->r[number] = value;
    machine->written |= 1u << number;
    machine->known = (machine->known & ~(1u << number)) | (uint32_t)(value.kind != VALUE_UNKNOWN)
                                                              << number;
    if (number == machine->sp)
        machine_release_slots(machine);
}

static inline void machine_forget(Machine *machine, unsigned number)
{
    machine_set(machine, number, UNKNOWN_VALUE);
}

/* Drops what is known of these registers, which need not have been written. */
static inline void machine_ignore(Machine *machine, uint32_t registers)
{
    FOR_EACH_BIT (number, registers & machine->known)
        machine->r[number] = UNKNOWN_VALUE;
    machine->known &= ~registers;
}

static inline bool machine_has_saved(const Machine *machine, unsigned number)
{
    return machine->saved >> number & 1;
}

/* Whole words only. */
Value machine_load(const Machine *machine, Value address);
void machine_store(Machine *machine, Value address, Value value);

/* Keeps what holds in both. Returns whether `machine` changed. */
bool machine_join(Machine *machine, const Machine *other);
