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

typedef struct {
    const Code *code;
    const Isa *isa;
    const Area *area;
    uint32_t start, end;
    bool *seen;      /* for each byte */
    GArray *pending; /* addresses to decode from */
    bool guessing;   /* at where an instruction starts */
    GArray *exits;
} Scan;

static void note(Scan *scan, const Step *fresh, const Step *step)
{
    uint32_t mode = code_mode(scan->code, step->address);
    Exit exit = {EXIT_LITERAL, 0, step->size, step->flow == FLOW_CALL, mode};
    if (transfers(step)) {
        exit.kind = kind_of(scan->isa, *fresh);
        exit.target = step->target.n - code_mode(scan->code, step->target.n);
    } else if (scan->isa != &isa_xtensa || !xtensa_loads_literal(step, &exit.target)) {
        return;
    }
    bool inside = exit.target >= scan->start && exit.target < scan->end;
    if (inside && exit.kind != EXIT_LITERAL)
        g_array_append_val(scan->pending, exit.target);
    else if (!inside && !(exit.kind == EXIT_SHORT && scan->guessing))
        g_array_append_val(scan->exits, exit);
}

/* Decodes until control cannot go on to the next instruction. */
static void follow(Scan *scan, uint32_t at)
{
    const Isa *isa = scan->isa;
    Machine machine;
    machine_enter(&machine, isa->register_count, isa->sp);
    for (uint8_t it = 0; at < scan->end && !scan->seen[at - scan->start];) {
        uint32_t address = code_with_mode(scan->code, at, 0);
        uint32_t offset = at - scan->area->start;
        if (code_flags(scan->code, address) & UNIT_DATA)
            return;
        const Step fresh = {.image = scan->code->image,
                            .machine = &machine,
                            .address = address,
                            .word = isa_word(scan->area->bytes + offset, scan->area->size - offset),
                            .zcmp = scan->code->zcmp,
                            .it = it};
        Step step = fresh;
        isa->execute(&step);
        note(scan, &fresh, &step);
        memset(&scan->seen[at - scan->start], true, MIN(step.size, scan->end - at));
        if (step.flow == FLOW_CALL || step.flow == FLOW_TRAP)
            machine_enter(&machine, isa->register_count, isa->sp);
        else if (step.flow != FLOW_NEXT && step.flow != FLOW_BRANCH)
            return;
        it = step.it;
        at += step.size;
    }
}

static void follow_all(Scan *scan, uint32_t from)
{
    follow(scan, from);
    for (guint i = 0; i < scan->pending->len; i++)
        follow(scan, g_array_index(scan->pending, uint32_t, i));
    g_array_set_size(scan->pending, 0);
}

/* Xtensa's instructions are aligned with zeros, which nothing marks. */
static bool is_fill(const Scan *scan, uint32_t at)
{
    uint32_t length = MIN(-at % 4, scan->end - at);
    return scan->isa == &isa_xtensa && length &&
           !isa_word(scan->area->bytes + (at - scan->area->start), length);
}

GArray *exits_find(const Code *code, uint64_t start, uint64_t size)
{
    GArray *exits = g_array_new(FALSE, FALSE, sizeof(Exit));
    const Isa *isa = isa_of(code->cpu);
    const Area *area = isa ? code_area_at(code, (uint32_t)start) : NULL;
    if (!area)
        return exits;
    uint32_t end = (uint32_t)MIN(start + size, area->start + area->size);
    g_autofree bool *seen = g_new0(bool, end - start);
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    Scan scan = {code, isa, area, (uint32_t)start, end, seen, pending, false, exits};
    for (uint32_t at = scan.start; at < end; at += 1u << code->shift)
        if (*code_unit(code, area, at) & UNIT_SYMBOL)
            follow_all(&scan, at);
    /* What is left is reached indirectly, as the cases of a switch are. */
    scan.guessing = isa == &isa_xtensa;
    for (uint32_t at = scan.start; at < end; at += 1u << code->shift)
        if (!seen[at - start] && !is_fill(&scan, at))
            follow_all(&scan, at);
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
