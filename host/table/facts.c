#include "table/facts.h"

enum {
    UNCHANGED = 1u << FIRMPROF_FP_UNCHANGED,
    LOST = 1u << FIRMPROF_FP_LOST
};

static bool take_base(Facts *facts, Value base, FactsKind kind)
{
    uint32_t bytes = -base.n;
    if (base.kind != VALUE_STACK || bytes % 4 || bytes / 4 > UINT16_MAX)
        return false;
    facts->kind = (uint8_t)kind;
    facts->words = (uint16_t)(bytes / 4);
    return true;
}

/* Where `number` is saved, in words below the CFA and above the stack pointer, or 0. */
static unsigned slot_of(const Machine *machine, unsigned number, unsigned deepest)
{
    unsigned depth = machine->depth[number];
    Value sp = machine->r[machine->sp];
    bool below_sp = sp.kind == VALUE_STACK && -(int32_t)depth < (int32_t)sp.n;
    if (!machine_has_saved(machine, number) || below_sp || depth % 4 || depth / 4 > deepest)
        return 0;
    return depth / 4;
}

Facts facts_of(const Machine *machine, enum firmprof_cpu cpu, unsigned link)
{
    Facts facts = {0};
    facts.return_slot = (uint8_t)slot_of(machine, link, FIRMPROF_HOW_OPERAND);
    FOR_EACH_BIT (number, facts.return_slot ? 1u << link : machine->known)
        facts.return_registers |= (uint32_t)value_is(machine->r[number], VALUE_ENTRY, link)
                                  << number;

    Value sp = machine->r[machine->sp];
    take_base(&facts, sp, FACTS_SP);
    for (unsigned column = 0; column < 2; column++) {
        unsigned number = firmprof_cpu_frame_pointer(cpu, column);
        unsigned slot = slot_of(machine, number, FIRMPROF_FP_LOST - 1);
        unsigned choices = (slot ? 1u << slot : 0) |
                           (value_is(machine->r[number], VALUE_ENTRY, number) ? UNCHANGED : 0);
        facts.frame_pointers[column] = (uint16_t)(choices ? choices : LOST);
        if (sp.kind != VALUE_STACK && !facts.kind)
            take_base(&facts, machine->r[number], FACTS_FP0 + column);
    }
    if (!facts.kind && !value_on_stack(sp))
        facts.kind = FACTS_MOVED;
    return facts;
}

void facts_prefer_stack(Facts *facts)
{
    if (facts->return_slot)
        facts->return_registers = 0;
    for (unsigned column = 0; column < 2; column++)
        if (facts->frame_pointers[column] & ~(UNCHANGED | LOST))
            facts->frame_pointers[column] &= (uint16_t)~UNCHANGED;
}

void facts_resume(Facts *facts, uint16_t words)
{
    facts->kind = FACTS_RESUME;
    facts->words = words;
    facts->return_slot = 0;
    for (unsigned column = 0; column < 2; column++)
        facts->frame_pointers[column] =
            facts->frame_pointers[column] & UNCHANGED ? UNCHANGED : LOST;
}

static Facts intersect(Facts a, Facts b)
{
    a.return_registers &= b.return_registers;
    a.return_slot = a.return_slot == b.return_slot ? a.return_slot : 0;
    a.frame_pointers[0] &= b.frame_pointers[0];
    a.frame_pointers[1] &= b.frame_pointers[1];
    return a;
}

bool facts_narrow(Facts *facts, Facts other)
{
    if (facts->kind != other.kind || other.kind < FACTS_SP)
        return facts->kind == other.kind && facts->words == other.words;
    Facts both = intersect(*facts, other);
    if (both.words != other.words || !facts_give_caller(both) || !both.frame_pointers[0] ||
        !both.frame_pointers[1])
        return false;
    *facts = both;
    return true;
}

Facts facts_merge(Facts a, Facts b)
{
    for (unsigned column = 0; column < 2; column++)
        if (!(a.frame_pointers[column] & b.frame_pointers[column]))
            a.frame_pointers[column] = b.frame_pointers[column] = LOST;
    return facts_narrow(&a, b) ? a : (Facts){0};
}

struct firmprof_rule facts_rule(Facts facts)
{
    static const uint8_t hows[] = {[FACTS_UNKNOWN] = FIRMPROF_HOW_UNKNOWN,
                                   [FACTS_ROOT] = FIRMPROF_HOW_ROOT,
                                   [FACTS_INTERRUPT] = FIRMPROF_HOW_INTERRUPT,
                                   [FACTS_NO_RETURN] = FIRMPROF_HOW_NO_RETURN,
                                   [FACTS_MOVED] = FIRMPROF_HOW_UNKNOWN,
                                   [FACTS_SP] = FIRMPROF_BASE_SP,
                                   [FACTS_FP0] = FIRMPROF_BASE_FP0,
                                   [FACTS_FP1] = FIRMPROF_BASE_FP1,
                                   [FACTS_RESUME] = FIRMPROF_BASE_NONE};
    struct firmprof_rule rule = {facts.words, hows[facts.kind], 0xFF};
    if (facts.kind < FACTS_SP)
        return rule;
    rule.how |= facts.return_slot
                    ? facts.return_slot
                    : (uint8_t)(FIRMPROF_HOW_IN_REGISTER | __builtin_ctz(facts.return_registers));
    /* The highest choice is "lost" where that is allowed, which makes for the fewest rules. */
    rule.saved_fp = (uint8_t)((31 - __builtin_clz(facts.frame_pointers[0])) |
                              (31 - __builtin_clz(facts.frame_pointers[1])) << 4);
    return rule;
}
