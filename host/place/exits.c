#include "place/exits.h"

static bool transfers(const Step *step)
{
    return (step->flow == FLOW_CALL || step->flow == FLOW_JUMP || step->flow == FLOW_BRANCH) &&
           step->target.kind == VALUE_CONSTANT;
}

/* `fresh` is the step before it was executed. */
static ExitKind kind_of(const Isa *isa, Step fresh)
{
    Machine unknown;
    machine_enter(&unknown, isa->register_count, isa->sp);
    fresh.machine = &unknown;
    isa->execute(&fresh);
    if (!transfers(&fresh))
        return EXIT_ABSOLUTE;
    bool is_short = isa == &isa_arm     ? fresh.size == 2
                    : isa == &isa_riscv ? fresh.flow == FLOW_BRANCH
                                        : fresh.flow != FLOW_CALL;
    return is_short ? EXIT_SHORT : EXIT_DIRECT;
}

GArray *exits_find(const Code *code, uint64_t start, uint64_t size)
{
    GArray *exits = g_array_new(FALSE, FALSE, sizeof(Exit));
    const Isa *isa = isa_of(code->cpu);
    const Area *area = isa ? code_area_at(code, (uint32_t)start) : NULL;
    if (!area)
        return exits;
    Machine machine;
    machine_enter(&machine, isa->register_count, isa->sp);
    uint64_t end = MIN(start + size, area->start + area->size);
    uint8_t it = 0;
    for (uint32_t at = (uint32_t)start; at < end;) {
        uint32_t address = isa->has_modes ? code_with_mode(code, at, 0) : at;
        uint32_t offset = at - area->start;
        if (code_flags(code, address) & UNIT_DATA) {
            at += 1u << code->shift;
            continue;
        }
        const Step fresh = {.image = code->image,
                            .machine = &machine,
                            .address = address,
                            .word = isa_word(area->bytes + offset, area->size - offset),
                            .zcmp = code->zcmp,
                            .it = it};
        Step step = fresh;
        isa->execute(&step);
        Exit exit = {EXIT_LITERAL, at, step.size, step.flow == FLOW_CALL, address != at};
        if (transfers(&step)) {
            exit.kind = kind_of(isa, fresh);
            exit.target = step.target.n - code_mode(code, step.target.n);
        } else if (isa == &isa_xtensa) {
            xtensa_loads_literal(&step, &exit.target);
        }
        if (exit.target < start || exit.target >= end)
            g_array_append_val(exits, exit);
        if (step.flow != FLOW_NEXT && step.flow != FLOW_BRANCH)
            machine_enter(&machine, isa->register_count, isa->sp);
        it = step.it;
        at += step.size;
    }
    return exits;
}

/* The copy to RAM is over when any of these begins. */
static bool ends_start_up(const Symbol *function)
{
    static const char *const names[] = {"main", "exit", "nx_start", "z_cstart", NULL};
    return g_strv_contains(names, function->name);
}

GHashTable *exits_start_up(const Code *code)
{
    static const char *const entries[] = {"Reset_Handler", "reset_handler", "_start", "__start"};
    const Image *image = code->image;
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    g_ptr_array_add(pending, (void *)image_function_at(image, image->entry & ~(uint64_t)1));
    for (size_t i = 0; i < G_N_ELEMENTS(entries); i++) {
        const Symbol *entry = image_symbol(image, entries[i]);
        if (entry)
            g_ptr_array_add(pending, (void *)image_function_at(image, entry->address));
    }

    GHashTable *reached = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < pending->len; i++) {
        Symbol *function = pending->pdata[i];
        if (!function || ends_start_up(function) || !g_hash_table_add(reached, function))
            continue;
        g_autoptr(GArray) exits = exits_find(code, function->address, function->size);
        for (guint j = 0; j < exits->len; j++) {
            const Exit *exit = &g_array_index(exits, Exit, j);
            if (exit->kind != EXIT_LITERAL)
                g_ptr_array_add(pending, (void *)image_function_at(image, exit->target));
        }
    }
    return reached;
}
