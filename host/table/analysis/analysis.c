#include "base/progress.h"
#include "table/analysis/routine.h"

/* Compiled code needs about one. */
#define PASSES_PER_BYTE 64

static guint hash_routine(const void *key)
{
    const Routine *routine = key;
    return routine->entry + routine->link;
}

static gboolean same_routine(const void *a, const void *b)
{
    const Routine *first = a, *second = b;
    return first->entry == second->entry && first->link == second->link &&
           first->in_frame == second->in_frame;
}

static Routine *follow_from(Analysis *analysis, uint32_t entry)
{
    if (code_flags(analysis->code, entry) & UNIT_DATA)
        return NULL;
    Routine *routine = routine_at(analysis, entry, analysis->isa->link, false);
    routine_follow(analysis, routine);
    /* The cold part of a function has a symbol, but starts inside the hot part's frame. */
    if (routine->disputed)
        routine_follow(analysis, routine_at(analysis, entry, analysis->isa->link, true));
    return routine;
}

/* A vector table is a row of jumps to trap handlers, of which only the first has a label. */
static void follow_vectors(Analysis *analysis, const Symbol *label, uint32_t entry)
{
    for (uint32_t offset = 0; offset < MIN(label->size, 1024); offset += 4) {
        Machine machine;
        machine_enter(&machine, analysis->isa->register_count, analysis->isa->sp);
        Value word = step_literal(&(Step){.image = analysis->code->image}, entry + offset);
        Step step = {.image = analysis->code->image,
                     .machine = &machine,
                     .address = entry + offset,
                     .word = word.n};
        analysis->isa->execute(&step);
        if (step.flow != FLOW_JUMP || step.size != 4 || step.target.kind != VALUE_CONSTANT)
            return;
        follow_from(analysis, entry + offset);
    }
}

static void follow_all(Analysis *analysis)
{
    const Code *code = analysis->code;
    const Vectors *vectors = analysis->vectors;
    if (vectors && code->image->entry)
        follow_from(analysis, (uint32_t)code->image->entry);
    for (uint32_t i = 0; vectors && i < vectors->handler_count; i++) {
        Value entry = step_literal(&(Step){.image = code->image}, vectors->handlers + 4 * i);
        Routine *handler = follow_from(analysis, entry.n);
        if (handler)
            handler->is_vector = true;
    }
    g_auto(Progress) progress = progress_start("Analysing code", code->image->function_count);
    for (size_t i = 0; i < code->image->function_count; i++) {
        progress_update(&progress, i);
        const Symbol *symbol = &code->image->functions[i];
        uint32_t entry = code_with_mode(code, (uint32_t)symbol->address, symbol->thumb);
        if (!symbol->absolute && follow_from(analysis, entry) && !code_mode(code, entry))
            follow_vectors(analysis, symbol, entry);
    }
}

static void prove(Code *code, const Vectors *vectors, Verdict *verdict)
{
    g_autoptr(GArray) cfi = cfi_read(code->image);
    g_autoptr(GPtrArray) routines = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) by_entry = g_hash_table_new(hash_routine, same_routine);
    g_autoptr(GArray) spans = g_array_new(false, false, sizeof(FactSpan));
    g_autoptr(GArray) calls = g_array_new(false, false, sizeof(Call));
    g_autoptr(GPtrArray) spare_blocks = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) spare_work = g_ptr_array_new_with_free_func(routine_free_work);
    Analysis analysis = {.code = code,
                         .isa = code->isa,
                         .frame_pointers = 1u << firmprof_cpu_frame_pointer(code->cpu, 0) |
                                           1u << firmprof_cpu_frame_pointer(code->cpu, 1),
                         .cfi = cfi,
                         .routines = routines,
                         .by_entry = by_entry,
                         .spans = spans,
                         .calls = calls,
                         .spare_blocks = spare_blocks,
                         .spare_work = spare_work,
                         .vectors = vectors};
    for (guint i = 0; i < code->areas->len; i++)
        analysis.budget += (int64_t)PASSES_PER_BYTE * g_array_index(code->areas, Area, i).size;
    follow_all(&analysis);
    verdict_write(&analysis, verdict);
}

Verdict *analysis_run(Code *code, const Vectors *vectors)
{
    Verdict *verdict = g_new(Verdict, 1);
    verdict->units = g_ptr_array_new_with_free_func(g_free);
    verdict->facts = g_array_new(false, true, sizeof(Facts));
    g_array_set_size(verdict->facts, 1);
    for (guint i = 0; i < code->areas->len; i++) {
        uint32_t units = g_array_index(code->areas, Area, i).size >> code->shift;
        g_ptr_array_add(verdict->units, g_new0(uint32_t, units + 1));
    }
    if (code->isa)
        prove(code, vectors, verdict);
    return verdict;
}

void verdict_free(Verdict *verdict)
{
    g_ptr_array_unref(verdict->units);
    g_array_unref(verdict->facts);
    g_free(verdict);
}
