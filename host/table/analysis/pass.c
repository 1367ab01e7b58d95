/* Runs the instructions of one block, and writes down the facts at each. */
#include "table/analysis/routine.h"

/* Arm's conditional instructions fork the machine for as long as they test the same flags, so that
 * `addeq sp, #8; popeq {pc}` leaves one path with its frame and the other without. */
typedef struct {
    Machine paths[2];
    Machine *current, *other; /* `other` is NULL unless forked */
    unsigned condition;       /* under which `current` holds */
} Fork;

static void fork_close(Fork *fork)
{
    if (fork->other)
        machine_join(fork->current, fork->other);
    fork->other = NULL;
}

static void fork_select(Fork *fork, unsigned condition)
{
    if (condition >> 1 != fork->condition >> 1)
        fork_close(fork);
    if (!fork->other && condition != CONDITION_ALWAYS) {
        fork->other = &fork->paths[fork->current == fork->paths];
        machine_copy(fork->other, fork->current);
    } else if (fork->other && condition != fork->condition) {
        Machine *swapped = fork->current;
        fork->current = fork->other;
        fork->other = swapped;
    }
    fork->condition = condition;
}

/* The facts before the next instruction, and the span that shares them. */
typedef struct {
    FactSpan span;
    uint32_t watched; /* the registers that they rest on */
    uint32_t saved;
} Scribe;

static void flush(Pass *pass, Scribe *scribe, uint32_t end)
{
    scribe->span.end = end;
    if (scribe->span.start < end)
        g_array_append_val(pass->work->spans, scribe->span);
    scribe->span.start = end;
}

static void change_facts(Pass *pass, Scribe *scribe, uint32_t address, Facts facts, int32_t popped)
{
    if (facts_equal(&facts, &scribe->span.facts) && popped == scribe->span.popped)
        return;
    flush(pass, scribe, address);
    scribe->span.facts = facts;
    scribe->span.popped = popped;
}

static void describe(Pass *pass, Scribe *scribe, const Fork *fork, uint32_t address)
{
    const Machine *machine = fork->current;
    Machine both;
    if (fork->other) {
        machine_copy(&both, fork->current);
        machine_join(&both, fork->other);
        machine = &both;
    }
    Facts facts = facts_of(machine, pass->analysis->code->cpu, pass->routine->link);
    if (pass->routine->table_width && !facts.return_registers && facts.kind == FACTS_SP) {
        facts.return_registers = 1u << pass->routine->link; /* now the chosen case */
        facts_resume(&facts, facts.words);
    }
    Value sp = machine->r[machine->sp];
    change_facts(pass, scribe, address, facts, sp.kind == VALUE_STACK ? MAX((int32_t)sp.n, 0) : 0);

    scribe->saved = fork->current->saved;
    scribe->watched = 1u << machine->sp | facts.return_registers;
    FOR_EACH_BIT (number, pass->analysis->frame_pointers)
        if (facts.kind != FACTS_SP || !machine_has_saved(machine, number) ||
            machine->r[number].kind == VALUE_ENTRY)
            scribe->watched |= 1u << number;
    if (!facts_give_caller(facts))
        scribe->watched = UINT32_MAX;
}

static void check_stack(Pass *pass, const Machine *machine)
{
    Value sp = machine->r[machine->sp];
    pass->work->spilled |= machine->spilled;
    if (sp.kind != VALUE_STACK) {
        routine_needs_care(pass->work);
    } else if ((int32_t)sp.n > 0) {
        if (pass->work->seed)
            blocks_reject_seed(pass->work);
        pass->routine->overpops = true;
    }
}

static void end_with_transfer(Pass *pass, Scribe *scribe, const Step *step, uint32_t start)
{
    Facts during = scribe->span.facts;
    check_stack(pass, step->machine);
    transfer_control(pass, step, &during);
    pass->work->written |= step->machine->written;
    /* A return address is looked up in its call's last unit, where a register may no longer hold.
     */
    if (!facts_give_caller(during))
        start += step->size - (1u << pass->analysis->code->shift);
    change_facts(pass, scribe, start, during, scribe->span.popped);
}

static void execute(const Isa *isa, Step *step, Fork *fork)
{
    unsigned condition = isa->condition ? isa->condition(step) : CONDITION_ALWAYS;
    bool is_it = step->address & 1 && (step->word & 0xFF00) == 0xBF00;
    /* A lone conditional branch changes nothing, so both its paths can share the machine. */
    bool only_branches =
        condition != CONDITION_ALWAYS && step->address & 1 && !step->it && !fork->other;
    if (!is_it && !only_branches && (fork->other || condition != CONDITION_ALWAYS))
        fork_select(fork, condition);
    step->machine = fork->current;
    isa->execute(step);
    if (only_branches)
        step->flow = FLOW_BRANCH;
}

/* Returns where it stopped, without the mode bit. */
static uint32_t run(Pass *pass, Scribe *scribe, Fork *fork, uint32_t limit)
{
    const Code *code = pass->analysis->code;
    Work *work = pass->work;
    Block *block = pass->block;
    const Area area = *code_area_at(code, block->start);
    const uint32_t mode = code_mode(code, block->start);
    /* Padding after a call that never returns leads nowhere either. */
    const bool doubtful = block->doubtful && code_padding_at(code, block->start);

    uint8_t it = 0;
    for (uint32_t start = block->start - mode;;) {
        uint32_t offset = start - area.start;
        Step step = {.image = code->image,
                     .address = start + mode,
                     .word = isa_word(area.bytes + offset, area.size - offset),
                     .zcmp = code->zcmp,
                     .it = it};
        execute(code->isa, &step, fork);
        work->incomplete |= step.opaque;
        it = step.it;
        uint32_t end = start + step.size;
        block->end = end + mode;
        if (step.size > area.size - offset) {
            pass->routine->stumbles = pass->routine->returns = true;
            return start;
        }
        if (step.flow != FLOW_NEXT) {
            end_with_transfer(pass, scribe, &step, start);
            if (fork->other && !pass->analysis->wanted)
                transfer_to(pass, end + mode, fork->other, false);
            return end;
        }

        bool touches =
            step.machine->written & scribe->watched || step.machine->saved != scribe->saved;
        work->written |= step.machine->written;
        step.machine->written = 0;
        if (step.sets_flags)
            fork_close(fork);
        if (offset + step.size >= area.size ||
            *code_unit(code, &area, end) & (UNIT_DATA | UNIT_SYMBOL) ||
            (!it && (end + mode >= limit || doubtful))) {
            fork_close(fork);
            check_stack(pass, fork->current);
            transfer_to(pass, end + mode, fork->current, doubtful);
            return end;
        }
        if (touches)
            describe(pass, scribe, fork, end);
        start = end;
    }
}

void pass_run(Pass *pass, uint32_t limit)
{
    Work *work = pass->work;
    Block *block = pass->block;
    uint32_t start = block->start - code_mode(pass->analysis->code, block->start);
    Fork fork;
    machine_copy(fork.paths, &block->in);
    fork.paths[0].written = 0;
    fork.current = fork.paths;
    fork.other = NULL;
    fork.condition = CONDITION_ALWAYS;

    block->spans = (Slice){work->spans->len, 0};
    block->calls = (Slice){work->calls->len, 0};
    Scribe scribe = {.span = {.start = start, .seeded = block->seeded}};
    describe(pass, &scribe, &fork, start);
    uint32_t end = run(pass, &scribe, &fork, limit);
    flush(pass, &scribe, end);
    block->spans.count = work->spans->len - block->spans.first;
    block->calls.count = work->calls->len - block->calls.first;
    pass->analysis->budget -= 8 + (end - start);
}
