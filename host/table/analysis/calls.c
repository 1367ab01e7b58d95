/* Calls, and what a callee does to its caller's registers and frame. */
#include "table/analysis/routine.h"

static void forget_scratch(const Isa *isa, Machine *machine, uint32_t spared)
{
    uint32_t all = UINT32_MAX >> (32 - isa->register_count);
    machine_ignore(machine, ~isa->preserved & ~spared);
    machine->written |= all & ~spared;
}

static Value translate(const Machine *caller, Value value)
{
    if (value.kind == VALUE_ENTRY || value.kind == VALUE_CONSTANT)
        return value.kind == VALUE_ENTRY ? caller->r[value.n] : value;
    Value address = value_offset(caller->r[caller->sp], value.n);
    return value.kind == VALUE_STACK      ? address
           : value.kind == VALUE_ARGUMENT ? machine_load(caller, address)
                                          : UNKNOWN_VALUE;
}

/* This is how save helpers, mcount and outlined code are understood. */
void call_apply(const Isa *isa, Machine *machine, const Routine *callee)
{
    if (!callee || !callee->done || !callee->exact) {
        forget_scratch(isa, machine, 0);
        return;
    }
    const Machine *exit = &callee->exit;
    Value results[MACHINE_REGISTERS], sp = machine->r[isa->sp];
    FOR_EACH_BIT (number, callee->changes)
        results[number] = translate(machine, exit->r[number]);
    FOR_EACH_BIT (number, exit->saved & ~(1u << isa->sp))
        machine_store(machine, value_offset(sp, -(uint32_t)exit->depth[number]),
                      machine->r[number]);
    FOR_EACH_BIT (number, callee->changes)
        machine_set(machine, number, results[number]);
    machine->written |= exit->written;
}

void call_record(Pass *pass, Routine *callee, CallKind kind)
{
    Call call = {callee, kind};
    g_array_append_val(pass->work->calls, call);
}

Routine *call_target(Pass *pass, Value target, unsigned link, CallKind kind)
{
    Analysis *analysis = pass->analysis;
    if (target.kind != VALUE_CONSTANT || code_flags(analysis->code, target.n) & UNIT_DATA) {
        pass->routine->calls_unknown = true;
        return NULL;
    }
    Routine *callee = routine_at(analysis, target.n, link, false);
    call_record(pass, callee, kind);
    if (link != analysis->isa->link)
        routine_at(analysis, target.n, analysis->isa->link, false)->disputed = true;
    if (!callee->done && !callee->work)
        analysis->wanted = callee;
    return callee;
}

/* Goes on after a call or a trap, unless the function ends there or the compiler's own record
 * shows that the next instruction belongs to another path. */
void call_come_back(Pass *pass, const Step *step, bool same_frame)
{
    const Code *code = pass->analysis->code;
    uint32_t next = step->address + step->size, plain = next - code_mode(code, next);
    const CfiRow *row = same_frame ? cfi_row_at(pass->analysis->cfi, plain) : NULL;
    if (row && row->start == plain && !seed_agrees(row, step->machine) &&
        row->cfa_register < step->machine->count &&
        step->machine->r[row->cfa_register].kind == VALUE_STACK) {
        const CfiRow *before = cfi_row_at(pass->analysis->cfi, step->address);
        if (before && seed_agrees(before, step->machine))
            return;
    }
    if (code_flags(code, step->address) & ~code_flags(code, next) & UNIT_IN_SYMBOL)
        return;
    transfer_to(pass, next, step->machine, true);
}

/* Whether the routine runs `address` with no frame, so that it can be called there too. */
static bool is_frameless_at(const Pass *pass, uint32_t address)
{
    guint index = blocks_index_after(pass->work, address);
    const Block *block = index ? pass->work->blocks->pdata[index - 1] : NULL;
    return block && block->end > address && transfer_is_as_on_entry(pass, &block->in) &&
           block->spans.count == 1;
}

/* Thumb-1's far jump, one of libgcc's local subroutines, or newlib's `bl` to a label whose code
 * pops the caller's frame. */
static bool only_jumps(const Pass *pass, const Step *step)
{
    Analysis *analysis = pass->analysis;
    const Code *code = analysis->code;
    if (!code->isa->has_modes || step->size != 4 || step->target.kind != VALUE_CONSTANT)
        return false;
    uint8_t flags = code_flags(code, step->target.n);
    if (flags & (UNIT_FUNCTION | UNIT_DATA))
        return false;
    if (flags & UNIT_SYMBOL) {
        const Routine *label = routine_at(analysis, step->target.n, step->link, false);
        return label->done && label->overpops;
    }
    const Symbol *function = image_function_at(code->image, step->address);
    return function && step->target.n - function->address < function->size &&
           !is_frameless_at(pass, step->target.n);
}

/* libgcc's Arm unwinder rewrites the registers that its assembly wrappers have saved, though
 * not while it searches for a handler. */
static bool calls_unwinder(const Pass *pass, const Routine *callee)
{
    const Symbol *target = callee ? callee->symbol : NULL, *caller = pass->routine->symbol;
    if (!target || !caller || (target->name[0] != 'u' && target->name[0] != '_'))
        return false;
    if (g_str_has_prefix(target->name, "unwind_phase2"))
        return true;
    if (!g_str_has_prefix(target->name, "__gnu_Unwind_") || strstr(target->name, "Backtrace") ||
        (strstr(target->name, "Raise") &&
         image_symbol(pass->analysis->code->image, "unwind_phase2")))
        return false;
    return g_str_equal(caller->name + strspn(caller->name, "_"), target->name + strlen("__gnu_"));
}

void call_follow(Pass *pass, const Step *step, Facts *facts)
{
    const Code *code = pass->analysis->code;
    Machine *machine = step->machine;
    if (only_jumps(pass, step)) {
        machine_set(machine, step->link, value_constant(step->address + step->size));
        transfer_to(pass, step->target.n, machine, false);
        return;
    }
    const Routine *callee = call_target(pass, step->target, step->link, CALL_LINKED);
    if (pass->analysis->wanted)
        return;
    bool exact = callee && callee->done && callee->exact;
    machine_forget(machine, step->link);
    if (calls_unwinder(pass, callee))
        machine->saved = facts->return_slot = 0;

    /* Hand-written code may call into its own middle, with its return address in a register. */
    uint32_t holders =
        facts->return_slot ? 0 : facts_of(machine, code->cpu, pass->routine->link).return_registers;
    uint32_t spared = step->target.kind == VALUE_INDEXED ? holders : 0;
    facts_prefer_stack(facts);
    facts->return_registers = exact ? holders & ~callee->exit.written : spared;
    if (facts->kind == FACTS_FP0 || facts->kind == FACTS_FP1)
        pass->routine->needs_fp |= (uint8_t)(1u << (facts->kind - FACTS_FP0));

    if (callee && callee->table_width) {
        switch_follow_inline(pass, step, callee->table_width, callee->table_is_signed);
    } else if (!callee || !callee->done || callee->returns || callee->trap_returns) {
        if (spared)
            forget_scratch(code->isa, machine, spared);
        else
            call_apply(code->isa, machine, callee);
        call_come_back(pass, step, !exact || !bit(callee->changes, machine->sp));
    }
}
