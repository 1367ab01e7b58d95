/* Jumps, tail calls and returns. */
#include "table/analysis/routine.h"

static void leave(Pass *pass, const Machine *machine)
{
    Work *work = pass->work;
    Value sp = machine->r[machine->sp];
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
    pass->routine->returns = pass->routine->stumbles = pass->routine->calls_unknown = true;
    pass->routine->exact = false;
}

bool transfer_is_as_on_entry(const Pass *pass, const Machine *machine)
{
    for (unsigned column = 0; column < 2; column++) {
        unsigned number = firmprof_cpu_frame_pointer(pass->analysis->code->cpu, column);
        if (!value_is(machine->r[number], VALUE_ENTRY, number))
            return false;
    }
    return value_is(machine->r[machine->sp], VALUE_STACK, 0) &&
           value_is(machine->r[pass->routine->link], VALUE_ENTRY, pass->routine->link);
}

static void tail_call(Pass *pass, Value target, const Machine *machine, CallKind kind)
{
    const Routine *callee = call_target(pass, target, pass->routine->link, kind);
    if (pass->analysis->wanted)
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
    call_apply(pass->analysis->isa, &after, callee);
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
        if (!code_area_at(code, target) && transfer_is_as_on_entry(pass, machine))
            tail_call(pass, UNKNOWN_VALUE, machine, CALL_TAIL);
        else
            lose_track(pass);
        return;
    }
    if (flags & UNIT_SYMBOL && target != routine->entry) {
        bool has_caller =
            !routine->starts_up && facts_give_caller(facts_of(machine, code->cpu, routine->link));
        if (has_caller ? !doubtful && transfer_is_as_on_entry(pass, machine)
                       : flags & UNIT_FUNCTION) {
            tail_call(pass, value_constant(target), machine,
                      has_caller ? CALL_TAIL : CALL_ABANDONING);
            return;
        }
        call_record(pass, routine_at(pass->analysis, target, pass->analysis->isa->link, false),
                    CALL_RUNS_IN);
    }
    blocks_reach(pass, target, machine, doubtful);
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
    bool helper_returns = pass->routine->table_width && target.kind != VALUE_CONSTANT;
    if (value_is(target, VALUE_ENTRY, link) || helper_returns) {
        leave(pass, machine);
        /* A helper that has built its caller's frame, which differs from one caller to the next. */
        if (facts->kind == FACTS_SP && facts->words &&
            value_is(machine->r[machine->sp], VALUE_STACK, -4u * facts->words))
            facts_resume(facts, 0);
    } else if (value_is(machine->r[link], VALUE_CONSTANT, step->address + step->size)) {
        Step linked = *step; /* ARM's `mov lr, pc; b callee` */
        linked.link = (uint8_t)link;
        call_follow(pass, &linked, facts);
    } else if (target.kind == VALUE_CONSTANT) {
        transfer_to(pass, target.n, machine, false);
    } else if (!switch_follow_words(pass, step)) {
        routine_needs_care(pass->work);
        bool may_be_tail_call = transfer_is_as_on_entry(pass, machine);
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
        call_follow(pass, step, facts);
        break;
    case FLOW_BYTE_TABLE:
    case FLOW_HALF_TABLE:
        if (!switch_follow_inline(pass, step, step->flow == FLOW_HALF_TABLE ? 2 : 1, false))
            lose_track(pass);
        break;
    case FLOW_TRAP:
        call_come_back(pass, step, true);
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
