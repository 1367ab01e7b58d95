/* Runs the instructions of one block, and in the last pass writes down the facts at each. */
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
        *fork->other = *fork->current;
    } else if (fork->other && condition != fork->condition) {
        Machine *swapped = fork->current;
        fork->current = fork->other;
        fork->other = swapped;
    }
    fork->condition = condition;
}

/* A helper that has popped its caller's words, or chosen a case, has no frame of its own left. */
static void resume(const Pass *pass, int32_t sp, Facts *facts)
{
    const Routine *routine = pass->routine;
    int32_t exit_sp = routine->exact ? (int32_t)routine->exit.r[routine->exit.sp].n : 0;
    if (pass->work->is_switch_helper && !facts->return_registers && facts->kind == FACTS_SP) {
        facts->return_registers = 1u << routine->link;
        facts_resume(facts, facts->words);
    } else if (sp > 0 && sp == exit_sp) {
        facts_resume(facts, 0);
    }
}

static Facts describe(const Pass *pass, const Fork *fork)
{
    const Machine *machine = fork->current;
    Machine both;
    if (fork->other) {
        both = *fork->current;
        machine_join(&both, fork->other);
        machine = &both;
    }
    Facts facts = facts_of(machine, pass->analysis->code->cpu, pass->routine->link);
    if (pass->work->incomplete)
        facts_prefer_stack(&facts);
    Value sp = machine->r[machine->sp];
    if (sp.kind == VALUE_STACK)
        resume(pass, (int32_t)sp.n, &facts);
    return facts;
}

static Facts without_caller(const Routine *routine, Facts facts)
{
    if (routine->returns || (facts.kind != FACTS_MOVED && facts.kind != FACTS_SP))
        return (Facts){.kind = FACTS_UNKNOWN};
    return facts.kind == FACTS_MOVED ? (Facts){.kind = FACTS_ROOT}
                                     : (Facts){.kind = FACTS_NO_RETURN, .words = facts.words};
}

static void record(const Pass *pass, uint32_t start, uint32_t end, Facts facts)
{
    GArray *spans = pass->analysis->spans;
    if (!facts_give_caller(facts))
        facts = without_caller(pass->routine, facts);
    if (spans->len > pass->routine->first_span) {
        FactSpan *last = &g_array_index(spans, FactSpan, spans->len - 1);
        if (last->end == start && last->seeded == pass->block->seeded &&
            facts_equal(&last->facts, &facts)) {
            last->end = end;
            return;
        }
    }
    FactSpan span = {start, end, facts, pass->block->seeded};
    g_array_append_val(spans, span);
}

/* A return address is looked up in its call's last unit, where a register may no longer hold. */
static void record_transfer(const Pass *pass, uint32_t start, uint32_t end, Facts before,
                            Facts during)
{
    uint32_t last = end - (1u << pass->analysis->code->shift);
    if (facts_give_caller(during) || last == start)
        before = during;
    if (last != start)
        record(pass, start, last, before);
    record(pass, last, end, during);
}

static void check_stack(Pass *pass, const Machine *machine)
{
    Value sp = machine->r[machine->sp];
    pass->work->written |= machine->written;
    pass->work->spilled |= machine->spilled;
    if (sp.kind != VALUE_STACK || (int32_t)sp.n <= 0 || pass->work->describing)
        return;
    if (pass->work->seed)
        blocks_reject_seed(pass->work);
    pass->routine->overpops = true;
}

static bool is_it_instruction(const Step *step)
{
    return step->address & 1 && (step->word & 0xFF00) == 0xBF00;
}

void pass_run(Pass *pass)
{
    const Code *code = pass->analysis->code;
    const Isa *isa = code->isa;
    Work *work = pass->work;
    Block *block = pass->block;
    const Area *area = code_area_at(code, block->start);
    const uint32_t mode = code_mode(code, block->start);
    guint following = blocks_index_after(work, block->start);
    const uint32_t limit =
        following < work->blocks->len ? ((Block *)work->blocks->pdata[following])->start : ~0u;

    Fork fork;
    fork.paths[0] = block->in;
    fork.current = fork.paths;
    fork.other = NULL;
    fork.condition = CONDITION_ALWAYS;
    uint8_t it = 0;

    for (uint32_t address = block->start;;) {
        uint32_t start = address - mode, offset = start - area->start;
        Step step = {.image = code->image,
                     .address = address,
                     .word = isa_word(area->bytes + offset, area->size - offset),
                     .zcmp = code->zcmp,
                     .it = it};
        Facts before = {0};
        if (work->describing)
            before = describe(pass, &fork);
        if (isa->condition && !is_it_instruction(&step))
            fork_select(&fork, isa->condition(&step));
        step.machine = fork.current;
        isa->execute(&step);
        pass->analysis->budget--;
        work->incomplete |= step.opaque;
        it = step.it;
        block->end = address += step.size;
        if (step.size > area->size - offset) {
            pass->routine->stumbles = pass->routine->returns = true;
            return;
        }

        if (step.flow != FLOW_NEXT) {
            Facts during = before;
            check_stack(pass, step.machine);
            transfer_control(pass, &step, &during);
            if (work->describing)
                record_transfer(pass, start, start + step.size, before, during);
            if (fork.other && !pass->analysis->wanted)
                transfer_to(pass, address, fork.other, false);
            return;
        }
        if (work->describing)
            record(pass, start, start + step.size, before);
        if (step.sets_flags)
            fork_close(&fork);
        /* Padding after a call that never returns leads nowhere either. */
        bool doubtful =
            block->doubtful && start + mode == block->start && code_padding_at(code, block->start);
        if (offset + step.size >= area->size ||
            *code_unit(code, area, address) & (UNIT_DATA | UNIT_SYMBOL) ||
            (!it && (address >= limit || doubtful))) {
            fork_close(&fork);
            check_stack(pass, fork.current);
            transfer_to(pass, address, fork.current, doubtful);
            return;
        }
    }
}
