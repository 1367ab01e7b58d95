/* Where following starts: at a routine's entry, and then in each part of its function that no known
 * path reaches, such as a landing pad or the target of a computed goto. */
#include "table/analysis/routine.h"

bool seed_agrees(const CfiRow *row, const Machine *machine)
{
    return row->cfa_register < machine->count &&
           value_is(machine->r[row->cfa_register], VALUE_STACK, -(uint32_t)row->cfa_offset);
}

static bool machine_from_row(const Isa *isa, const CfiRow *row, Machine *machine)
{
    machine_enter(machine, isa->register_count, isa->sp);
    if (!row || row->cfa_register >= isa->register_count || row->cfa_offset < 0)
        return false;
    for (unsigned number = 0; number < isa->register_count; number++) {
        if (row->depth[number] && number != isa->sp)
            machine_store(machine, (Value){VALUE_STACK, -(uint32_t)row->depth[number]},
                          machine->r[number]);
        if (bit(row->moved, number) || !(bit(isa->preserved, number) || number == isa->link))
            machine_ignore(machine, 1u << number);
    }
    machine_set(machine, isa->sp, (Value){VALUE_ADRIFT, 0});
    machine_set(machine, row->cfa_register, (Value){VALUE_STACK, -(uint32_t)row->cfa_offset});
    return true;
}

void seed_entry(Analysis *analysis, Routine *routine)
{
    const Isa *isa = analysis->isa;
    const CfiRow *row = cfi_row_at(analysis->cfi, routine->entry);
    Machine machine;
    machine_enter(&machine, isa->register_count, isa->sp);
    routine->disputed |= row && row->cfa_register < isa->register_count && row->cfa_offset >= 0 &&
                         !seed_agrees(row, &machine);
    if (routine->in_frame)
        machine_from_row(isa, row, &machine);
    blocks_reach(&(Pass){analysis, routine, routine->work, NULL}, routine->entry, &machine, false);
}

/* What the jumps that may lead to `address` have in common, of those that fit `row` if given. */
static bool machine_from_dispatches(const Work *work, uint32_t address, const CfiRow *row,
                                    Machine *machine)
{
    bool found = false;
    for (guint i = 0; i < work->dispatches->len; i++) {
        const Dispatch *dispatch = &g_array_index(work->dispatches, Dispatch, i);
        const Machine *from = &dispatch->machine;
        if (row && !seed_agrees(row, from))
            continue;
        /* Unrolled code that is entered by adding to the PC lies right there. */
        if (dispatch->base - (address & ~1u) <= 4) {
            *machine = *from;
            found = true;
            break;
        }
        if (found)
            machine_join(machine, from);
        else
            *machine = *from;
        found = true;
    }
    /* The gap may be a landing pad all the same, which keeps only the frame. */
    for (unsigned number = 0; found && number < machine->count; number++) {
        Value value = machine->r[number];
        if (value.kind == VALUE_ENTRY ? machine_has_saved(machine, value.n)
                                      : !value_on_stack(value))
            machine_ignore(machine, 1u << number);
    }
    return found;
}

/* A row based on the frame pointer omits the stack pointer, which is as every call left it. */
static void recover_stack_pointer(Analysis *analysis, const Work *work, const CfiRow *row,
                                  Machine *machine)
{
    Value sp = UNKNOWN_VALUE;
    analysis->budget -= work->blocks->len / 16;
    for (guint i = 0; i < work->blocks->len; i++) {
        const Block *block = work->blocks->pdata[i];
        if (!block->after_call || !seed_agrees(row, &block->in))
            continue;
        Value here = block->in.r[machine->sp];
        if (here.kind != VALUE_STACK || (sp.kind == VALUE_STACK && sp.n != here.n))
            return;
        sp = here;
    }
    if (sp.kind == VALUE_STACK)
        machine->r[machine->sp] = sp;
}

/* Each seed that has been rejected at `address` moves on to the next source. */
static bool choose_seed(Analysis *analysis, const Routine *routine, uint32_t address,
                        Machine *machine)
{
    const Work *work = routine->work;
    const CfiRow *row = cfi_row_at(analysis->cfi, address);
    guint rejected = count_of(work->bad_seeds, address);
    if (machine_from_dispatches(work, address, row, machine) && !rejected--)
        return true;
    if (machine_from_row(analysis->isa, row, machine) && !rejected--) {
        if (row->cfa_register != machine->sp)
            recover_stack_pointer(analysis, work, row, machine);
        return true;
    }
    return row && machine_from_dispatches(work, address, NULL, machine) && !rejected;
}

static bool starts_unsure(const Code *code, uint32_t address)
{
    const uint8_t *byte = image_bytes(code->image, address, 1);
    return code->isa == &isa_xtensa && byte && !*byte;
}

bool seed_next_gap(Analysis *analysis, Routine *routine)
{
    const Code *code = analysis->code;
    Work *work = routine->work;
    uint32_t mode = code_mode(code, routine->entry), start = routine->entry - mode;
    const Symbol *function = routine->symbol;
    if (!function || function->address != start || !function->typed ||
        routine->link != analysis->isa->link)
        return false;

    const Area *area = code_area_at(code, start);
    uint64_t end = MIN(function->address + function->size, area->start + area->size);
    bool abandoned = false;
    for (uint32_t at = MAX(work->scanned, start), size; at < end; at += size) {
        uint8_t flags = *code_unit(code, area, at);
        size = 1u << code->shift;
        if (flags & UNIT_SYMBOL && at != start)
            break;
        if (flags & UNIT_DATA) {
            abandoned = false;
            continue;
        }
        guint index = blocks_index_after(work, at | analysis->isa->has_modes);
        const Block *block = index ? work->blocks->pdata[index - 1] : NULL;
        uint32_t covered = block ? block->end - code_mode(code, block->end) : 0;
        if (covered > at) {
            size = covered - at;
            abandoned = false;
            continue;
        }
        uint32_t address = code_with_mode(code, at, mode);
        if (abandoned || code_flags(code, address) & UNIT_DATA)
            continue;
        if (code_padding_at(code, address)) {
            size = code_padding_at(code, address);
            continue;
        }
        Machine machine;
        if (!starts_unsure(code, at) && choose_seed(analysis, routine, address, &machine) &&
            facts_give_caller(facts_of(&machine, code->cpu, routine->link))) {
            work->scanned = at + size;
            work->seed = address;
            blocks_reach(&(Pass){analysis, routine, work, NULL}, address, &machine, false);
            return true;
        }
        work->incomplete = abandoned = true;
    }
    work->scanned = (uint32_t)end;
    return false;
}
