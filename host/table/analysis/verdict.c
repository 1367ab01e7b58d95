/* Decides which routines are real, and merges their facts where they share code. */
#include "table/analysis/routine.h"

/* A higher rank overrules a lower one. Within a rank, only what all routines agree on holds. */
typedef enum {
    RANK_NONE,
    RANK_ASSUMED, /* from a symbol that nothing calls, and that may not be an entry point */
    RANK_SEEDED,
    RANK_PROVED,
    RANK_STATED, /* the CFI says that there is no caller */
} Rank;

typedef struct {
    const Code *code;
    Verdict *verdict;
    GByteArray *ranks; /* for each of verdict->facts */
} Writer;

static const Call *calls_of(const Analysis *analysis, const Routine *routine)
{
    return &g_array_index(analysis->calls, Call, routine->calls.first);
}

static Rank rank_of(const Code *code, const Routine *routine)
{
    uint8_t flags = code_flags(code, routine->entry);
    bool balanced = routine->exact && !bit(routine->changes, code->isa->sp) && !routine->stumbles;
    if (routine->in_frame)
        return RANK_SEEDED;
    if (routine->called || routine->jumped_to || routine->starts_up || routine->trap_returns ||
        routine->is_vector)
        return RANK_PROVED;
    if (routine->overpops)
        return RANK_NONE;
    if (!(flags & UNIT_FUNCTION))
        return balanced && !routine->entered ? RANK_ASSUMED : RANK_NONE;
    return routine->stumbles || routine->disputed || (routine->entered && !balanced) ? RANK_ASSUMED
                                                                                     : RANK_PROVED;
}

static void note_entries(Analysis *analysis)
{
    for (guint i = 0; i < analysis->routines->len; i++) {
        const Routine *routine = analysis->routines->pdata[i];
        for (guint j = 0; j < routine->calls.count && !routine->overpops; j++)
            calls_of(analysis, routine)[j].callee->entered |=
                calls_of(analysis, routine)[j].kind == CALL_RUNS_IN;
    }
}

/* Calls count only from routines that are real, and a tail call passes on what its caller knows. */
static void spread_calls(Analysis *analysis)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    for (guint i = 0; i < analysis->routines->len; i++)
        if (rank_of(analysis->code, analysis->routines->pdata[i]))
            g_ptr_array_add(pending, analysis->routines->pdata[i]);
    while (pending->len) {
        const Routine *routine = g_ptr_array_steal_index_fast(pending, pending->len - 1);
        for (guint i = 0; i < routine->calls.count; i++) {
            Call call = calls_of(analysis, routine)[i];
            bool called = call.kind == CALL_LINKED || (call.kind == CALL_TAIL && routine->called);
            bool jumped_to = call.kind == CALL_TAIL;
            if (called > call.callee->called || jumped_to > call.callee->jumped_to)
                g_ptr_array_add(pending, call.callee);
            call.callee->called |= called;
            call.callee->jumped_to |= jumped_to;
        }
    }
}

/* Start-up code may end by jumping to a function, which then has no caller either. */
static void spread_start_up(Analysis *analysis)
{
    for (guint i = 0; i < analysis->routines->len; i++) {
        const Routine *routine = analysis->routines->pdata[i];
        for (guint j = 0; j < routine->calls.count && routine->starts_up && !routine->called; j++) {
            const Call *call = &calls_of(analysis, routine)[j];
            call->callee->starts_up |= call->kind == CALL_ABANDONING && !call->callee->jumped_to;
        }
    }
}

/* A frame pointer matters only in routines that can run below a frame which is based on it. */
static void spread_frame_pointer(Analysis *analysis, uint8_t column)
{
    g_autoptr(GPtrArray) pending = g_ptr_array_new();
    bool everywhere = false;
    for (guint i = 0; i < analysis->routines->len; i++)
        if (((Routine *)analysis->routines->pdata[i])->needs_fp & column)
            g_ptr_array_add(pending, analysis->routines->pdata[i]);
    while (pending->len && !everywhere) {
        const Routine *routine = g_ptr_array_steal_index_fast(pending, pending->len - 1);
        everywhere = routine->calls_unknown;
        for (guint i = 0; i < routine->calls.count; i++) {
            Routine *callee = calls_of(analysis, routine)[i].callee;
            if (!(callee->keeps_fp & column))
                g_ptr_array_add(pending, callee);
            callee->keeps_fp |= column;
        }
    }
    for (guint i = 0; everywhere && i < analysis->routines->len; i++)
        ((Routine *)analysis->routines->pdata[i])->keeps_fp |= column;
}

static uint32_t add_facts(Writer *writer, Facts facts, Rank rank)
{
    uint8_t byte = (uint8_t)rank;
    g_array_append_val(writer->verdict->facts, facts);
    g_byte_array_append(writer->ranks, &byte, 1);
    return writer->ranks->len - 1;
}

static uint32_t combine(Writer *writer, uint32_t old, uint32_t new)
{
    const Facts *facts = &g_array_index(writer->verdict->facts, Facts, 0);
    Rank old_rank = writer->ranks->data[old], new_rank = writer->ranks->data[new];
    if (new_rank == RANK_STATED && facts[old].kind == FACTS_INTERRUPT)
        return old;
    if (old_rank != new_rank)
        return old_rank > new_rank ? old : new;
    Facts merged = facts_merge(facts[old], facts[new]);
    return facts_equal(&merged, &facts[old]) ? old : add_facts(writer, merged, new_rank);
}

static void write_span(Writer *writer, uint32_t start, uint32_t end, Facts facts, Rank rank)
{
    const Code *code = writer->code;
    const Area *area = code_area_at(code, start);
    if (!area)
        return;
    uint32_t *units = writer->verdict->units->pdata[area - &g_array_index(code->areas, Area, 0)];
    uint32_t new = add_facts(writer, facts, rank), old = 0, combined = new;
    uint32_t last = (MIN(end - area->start, area->size) - 1) >> code->shift;
    for (uint32_t unit = (start - area->start) >> code->shift; unit <= last; unit++) {
        if (units[unit] != old) {
            old = units[unit];
            combined = combine(writer, old, new);
        }
        units[unit] = combined;
    }
}

static void write_routine(Writer *writer, const Analysis *analysis, const Routine *routine)
{
    Rank rank = rank_of(writer->code, routine);
    for (guint i = 0; rank && i < routine->spans.count; i++) {
        const FactSpan *span = &g_array_index(analysis->spans, FactSpan, routine->spans.first + i);
        Facts facts = span->facts;
        if (!routine->called && (routine->starts_up || routine->trap_returns))
            facts = (Facts){.kind = routine->starts_up ? FACTS_ROOT : FACTS_INTERRUPT};
        /* A context switch keeps its exception return elsewhere, but is still the outermost frame.
         */
        else if (!routine->called && routine->is_vector && !facts_give_caller(facts))
            facts = (Facts){.kind = FACTS_INTERRUPT};
        for (unsigned column = 0; column < 2; column++)
            if (!bit(routine->keeps_fp, column))
                facts.frame_pointers[column] |= 1u << FIRMPROF_FP_LOST;
        write_span(writer, span->start, span->end, facts,
                   span->seeded ? MIN(rank, RANK_SEEDED) : rank);
    }
}

void verdict_write(Analysis *analysis, Verdict *verdict)
{
    note_entries(analysis);
    spread_calls(analysis);
    spread_start_up(analysis);
    spread_frame_pointer(analysis, 1);
    if (analysis->isa->has_modes)
        spread_frame_pointer(analysis, 2);

    g_autoptr(GByteArray) ranks = g_byte_array_new();
    g_byte_array_append(ranks, &(uint8_t){RANK_NONE}, 1);
    Writer writer = {analysis->code, verdict, ranks};
    for (guint i = 0; i < analysis->routines->len; i++)
        write_routine(&writer, analysis, analysis->routines->pdata[i]);
    for (guint i = 0; i < analysis->cfi->len; i++) {
        const CfiRow *row = &g_array_index(analysis->cfi, CfiRow, i);
        if (row->return_undefined)
            write_span(&writer, row->start, row->end,
                       (Facts){.kind = row->signal_frame ? FACTS_INTERRUPT : FACTS_ROOT},
                       RANK_STATED);
    }
}
