/* Calls, jumps and returns. */
#include "table/analysis/routine.h"

static void forget_scratch(const Isa *isa, Machine *machine, uint32_t spared)
{
    uint32_t all = UINT32_MAX >> (32 - isa->register_count);
    FOR_EACH_BIT (number, all & ~isa->preserved & ~spared)
        machine->r[number] = UNKNOWN_VALUE;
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

/* What a call does to the caller. This is how save helpers, mcount and outlined code are known. */
static void apply(const Isa *isa, Machine *machine, const Routine *callee)
{
    if (!callee || !callee->done || !callee->exact) {
        forget_scratch(isa, machine, 0);
        return;
    }
    const Machine caller = *machine, *exit = &callee->exit;
    FOR_EACH_BIT (number, exit->saved)
        if (number != isa->sp)
            machine_store(machine, value_offset(caller.r[isa->sp], -(uint32_t)exit->depth[number]),
                          caller.r[number]);
    for (unsigned number = 0; number < machine->count; number++)
        machine->r[number] = translate(&caller, exit->r[number]);
    machine->written |= exit->written;
    machine_release_slots(machine);
}

static bool comes_back(const Routine *callee)
{
    return !callee || !callee->done || callee->returns || callee->trap_returns;
}

/* NULL for code that is not in the image. Sets `wanted` if the callee has yet to be followed. */
static Routine *callee_at(Pass *pass, Value target, unsigned link, unsigned kind)
{
    Analysis *analysis = pass->analysis;
    if (target.kind != VALUE_CONSTANT || code_flags(analysis->code, target.n) & UNIT_DATA) {
        pass->routine->calls_unknown = true;
        return NULL;
    }
    Routine *callee = routine_at(analysis, target.n, link, false);
    if (pass->work->describing) {
        Call call = {callee, kind};
        if (link != analysis->isa->link)
            routine_at(analysis, target.n, analysis->isa->link, false)->disputed = true;
        g_array_append_val(analysis->calls, call);
    } else if (!callee->done && !callee->work) {
        analysis->wanted = callee;
    }
    return callee;
}

static void leave(Pass *pass, const Machine *machine)
{
    Work *work = pass->work;
    Value sp = machine->r[machine->sp];
    if (work->describing)
        return;
    if (work->seed && sp.kind == VALUE_STACK && sp.n)
        blocks_reject_seed(work);
    if (work->exits)
        machine_join(&pass->routine->exit, machine);
    else
        pass->routine->exit = *machine;
    work->written |= machine->written;
    work->exits = pass->routine->returns = true;
}

/* Control goes where the analysis cannot follow, and may well come back to the caller. */
static void lose_track(Pass *pass)
{
    if (pass->work->describing)
        return;
    pass->routine->returns = pass->routine->stumbles = pass->routine->calls_unknown = true;
    pass->routine->exact = false;
}

static bool is_as_on_entry(const Pass *pass, const Machine *machine)
{
    for (unsigned column = 0; column < 2; column++) {
        unsigned number = firmprof_cpu_frame_pointer(pass->analysis->code->cpu, column);
        if (!value_is(machine->r[number], VALUE_ENTRY, number))
            return false;
    }
    return value_is(machine->r[machine->sp], VALUE_STACK, 0) &&
           value_is(machine->r[pass->routine->link], VALUE_ENTRY, pass->routine->link);
}

static void tail_call(Pass *pass, Value target, const Machine *machine, unsigned kind)
{
    const Routine *callee = callee_at(pass, target, pass->routine->link, kind);
    if (pass->analysis->wanted || pass->work->describing)
        return;
    pass->routine->trap_returns |= callee && callee->trap_returns;
    pass->routine->overpops |= callee && callee->overpops && kind == CALL_TAIL;
    if (callee && callee->done && !callee->returns)
        return;
    if (kind == CALL_ABANDONING) {
        lose_track(pass);
        return;
    }
    Machine after = *machine;
    apply(pass->analysis->isa, &after, callee);
    leave(pass, &after);
}

void transfer_to(Pass *pass, uint32_t target, const Machine *machine, bool doubtful)
{
    const Code *code = pass->analysis->code;
    const Routine *routine = pass->routine;
    uint8_t flags = code_flags(code, target);
    if (doubtful && flags & (UNIT_DATA | UNIT_FUNCTION))
        return;
    if (flags & UNIT_DATA) {
        if (!code_area_at(code, target) && is_as_on_entry(pass, machine))
            tail_call(pass, UNKNOWN_VALUE, machine, CALL_TAIL);
        else
            lose_track(pass);
        return;
    }
    if (flags & UNIT_SYMBOL && target != routine->entry) {
        bool has_caller =
            !routine->starts_up && facts_give_caller(facts_of(machine, code->cpu, routine->link));
        if (has_caller ? !doubtful && is_as_on_entry(pass, machine) : flags & UNIT_FUNCTION) {
            tail_call(pass, value_constant(target), machine,
                      has_caller ? CALL_TAIL : CALL_ABANDONING);
            return;
        }
        if (pass->work->describing && !routine->overpops)
            *code_unit(code, code_area_at(code, target), target) |= UNIT_ENTERED;
    }
    blocks_reach(pass, target, machine, doubtful);
}

/* Goes on after a call or a trap, unless the function ends there or the compiler's own record
 * shows that the next instruction belongs to another path. */
static void come_back(Pass *pass, const Step *step, const CfiRow *row_at_call)
{
    const Code *code = pass->analysis->code;
    uint32_t next = step->address + step->size, plain = next - code_mode(code, next);
    if (row_at_call && row_at_call->end <= plain) {
        const CfiRow *row = cfi_row_at(pass->analysis->cfi, plain);
        if (row ? !seed_agrees(row, step->machine) &&
                      step->machine->r[row->cfa_register % CFI_REGISTERS].kind == VALUE_STACK
                : !(code_flags(code, next) & UNIT_IN_SYMBOL))
            return;
    }
    if (code_flags(code, step->address) & ~code_flags(code, next) & UNIT_IN_SYMBOL)
        return;
    transfer_to(pass, next, step->machine, true);
}

static const CfiRow *confirmed_row(const Pass *pass, const Step *step)
{
    const CfiRow *row = cfi_row_at(pass->analysis->cfi, step->address);
    return row && seed_agrees(row, step->machine) ? row : NULL;
}

/* Thumb-1's far jump, one of libgcc's local subroutines, or newlib's `bl` to a label whose code
 * pops the caller's frame. */
static bool only_jumps(Analysis *analysis, const Step *step)
{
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
    return function && step->target.n - function->address < function->size;
}

/* libgcc's Arm unwinder rewrites the registers that its assembly wrappers have saved, though
 * not while it searches for a handler. */
static bool calls_unwinder(const Code *code, const Step *step, const Routine *callee)
{
    const Symbol *target = callee ? image_function_at(code->image, callee->entry) : NULL;
    if (target && g_str_has_prefix(target->name, "unwind_phase2"))
        return true;
    if (!target || !g_str_has_prefix(target->name, "__gnu_Unwind_") ||
        strstr(target->name, "Backtrace") ||
        (strstr(target->name, "Raise") && image_symbol(code->image, "unwind_phase2")))
        return false;
    const Symbol *caller = image_function_at(code->image, step->address);
    return caller &&
           g_str_equal(caller->name + strspn(caller->name, "_"), target->name + strlen("__gnu_"));
}

static void call(Pass *pass, const Step *step, Facts *facts)
{
    const Code *code = pass->analysis->code;
    Machine *machine = step->machine;
    if (only_jumps(pass->analysis, step)) {
        machine_set(machine, step->link, value_constant(step->address + step->size));
        transfer_to(pass, step->target.n, machine, false);
        return;
    }
    const Routine *callee = callee_at(pass, step->target, step->link, CALL_LINKED);
    if (pass->analysis->wanted)
        return;
    bool exact = callee && callee->done && callee->exact;
    bool moves_sp = exact && callee->exit.r[machine->sp].n;
    const CfiRow *row = pass->work->describing || moves_sp ? NULL : confirmed_row(pass, step);
    machine_forget(machine, step->link);
    if (calls_unwinder(code, step, callee))
        machine->saved = facts->return_slot = 0;

    /* Hand-written code may call into its own middle, with its return address in a register. */
    uint32_t spared = 0;
    if (step->target.kind == VALUE_INDEXED)
        spared = facts_of(machine, code->cpu, pass->routine->link).return_registers;
    facts_prefer_stack(facts);
    facts->return_registers &= exact ? ~callee->exit.written & ~(1u << step->link) : spared;
    if (facts->kind == FACTS_FP0 || facts->kind == FACTS_FP1)
        pass->routine->needs_fp |= (uint8_t)(1u << (facts->kind - FACTS_FP0));

    unsigned width;
    bool is_signed;
    if (callee && code_flags(code, step->address + step->size) & UNIT_DATA &&
        switch_helper_at(code, callee->entry, &width, &is_signed)) {
        switch_follow_inline(pass, step, width, is_signed);
    } else if (comes_back(callee)) {
        if (spared)
            forget_scratch(code->isa, machine, spared);
        else
            apply(code->isa, machine, callee);
        come_back(pass, step, row);
    }
}

static void remember_dispatch(Pass *pass, const Step *step)
{
    GArray *dispatches = pass->work->dispatches;
    guint index = 0;
    while (index < dispatches->len &&
           g_array_index(dispatches, Dispatch, index).address != step->address)
        index++;
    g_array_set_size(dispatches, MAX(dispatches->len, index + 1));
    g_array_index(dispatches, Dispatch, index) = (Dispatch){
        step->address, step->target.kind == VALUE_INDEXED ? step->target.n : 0, *step->machine};
}

static void jump(Pass *pass, const Step *step, Facts *facts)
{
    const Machine *machine = step->machine;
    unsigned link = pass->routine->link;
    Value target = step->target;
    bool helper_returns = pass->work->is_switch_helper && target.kind != VALUE_CONSTANT;
    if (value_is(target, VALUE_ENTRY, link) || helper_returns) {
        leave(pass, machine);
        /* A helper that has built its caller's frame, which differs from one caller to the next. */
        if (facts->kind == FACTS_SP && facts->words &&
            value_is(machine->r[machine->sp], VALUE_STACK, -4u * facts->words))
            facts_resume(facts, 0);
    } else if (value_is(machine->r[link], VALUE_CONSTANT, step->address + step->size)) {
        Step linked = *step; /* ARM's `mov lr, pc; b callee` */
        linked.link = (uint8_t)link;
        call(pass, &linked, facts);
    } else if (target.kind == VALUE_CONSTANT) {
        transfer_to(pass, target.n, machine, false);
    } else if (!switch_follow_words(pass, step)) {
        bool may_be_tail_call = is_as_on_entry(pass, machine);
        if (may_be_tail_call)
            tail_call(pass, target, machine, CALL_TAIL);
        else
            lose_track(pass);
        if (!may_be_tail_call || target.kind == VALUE_INDEXED)
            remember_dispatch(pass, step);
    }
}

void transfer_control(Pass *pass, const Step *step, Facts *facts)
{
    switch (step->flow) {
    case FLOW_BRANCH:
        transfer_to(pass, step->target.n, step->machine, false);
        if (!pass->analysis->wanted)
            transfer_to(pass, step->address + step->size, step->machine, false);
        break;
    case FLOW_JUMP:
        jump(pass, step, facts);
        break;
    case FLOW_CALL:
        call(pass, step, facts);
        break;
    case FLOW_BYTE_TABLE:
    case FLOW_HALF_TABLE:
        if (!switch_follow_inline(pass, step, step->flow == FLOW_HALF_TABLE ? 2 : 1, false))
            lose_track(pass);
        break;
    case FLOW_TRAP:
        come_back(pass, step, confirmed_row(pass, step));
        break;
    case FLOW_TRAP_RETURN:
        pass->routine->trap_returns = true;
        pass->routine->exact = false;
        break;
    default:
        pass->work->incomplete = true;
        lose_track(pass);
    }
}
