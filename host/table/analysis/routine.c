/* Follows a routine to its fixed point, setting it aside whenever it needs a callee first. */
#include "table/analysis/routine.h"

Routine *routine_at(Analysis *analysis, uint32_t entry, unsigned link, bool in_frame)
{
    Routine key;
    key.entry = entry;
    key.link = (uint8_t)link;
    key.in_frame = in_frame;
    Routine *routine = g_hash_table_lookup(analysis->by_entry, &key);
    if (!routine) {
        routine = g_new0(Routine, 1);
        routine->entry = entry;
        routine->link = key.link;
        routine->in_frame = in_frame;
        routine->symbol =
            image_function_at(analysis->code->image, entry - code_mode(analysis->code, entry));
        switch_recognise_helper(routine);
        routine->starts_up = analysis->vectors && (entry == analysis->code->image->entry ||
                                                   (entry && entry == analysis->vectors->reset));
        g_hash_table_add(analysis->by_entry, routine);
        g_ptr_array_add(analysis->routines, routine);
    }
    return routine;
}

static void restart(Analysis *analysis, Routine *routine)
{
    Work *work = routine->work;
    blocks_clear(analysis, work);
    work->spans->len = work->calls->len = work->dispatches->len = 0;
    work->scanned = work->seed = work->written = work->spilled = 0;
    work->restart = work->incomplete = work->exits = false;
    routine->returns = routine->trap_returns = routine->overpops = routine->stumbles = false;
    routine->exact = true;
    seed_entry(analysis, routine);
}

static Work *work_new(void)
{
    Work *work = g_new(Work, 1);
    *work = (Work){
        .blocks = g_ptr_array_new(),
        .spans = g_array_new(false, false, sizeof(FactSpan)),
        .calls = g_array_new(false, false, sizeof(Call)),
        .dispatches = g_array_new(false, false, sizeof(Dispatch)),
        .dead_ends = g_array_new(false, false, sizeof(uint32_t)),
        .bad_seeds = g_array_new(false, false, sizeof(uint32_t)),
    };
    return work;
}

void routine_free_work(void *data)
{
    Work *work = data;
    g_ptr_array_unref(work->blocks);
    g_array_unref(work->spans);
    g_array_unref(work->calls);
    g_array_unref(work->dispatches);
    g_array_unref(work->dead_ends);
    g_array_unref(work->bad_seeds);
    g_free(work);
}

static void begin(Analysis *analysis, Routine *routine)
{
    GPtrArray *spare = analysis->spare_work;
    Work *work = routine->work =
        spare->len ? g_ptr_array_steal_index_fast(spare, spare->len - 1) : work_new();
    work->dead_ends->len = work->bad_seeds->len = 0;
    work->careful = false;
    restart(analysis, routine);
}

void routine_needs_care(Work *work)
{
    work->restart |= !work->careful;
    work->careful = true;
}

static void summarise(const Isa *isa, Routine *routine)
{
    Machine *exit = &routine->exit;
    routine->exact &= routine->work->exits && exit->r[isa->sp].kind == VALUE_STACK;
    exit->written = routine->work->written;
    for (unsigned number = 0; number < isa->register_count; number++) {
        Value value = exit->r[number];
        /* A register that was saved is restored, even if the analysis lost sight of it. */
        bool restored =
            value.kind == VALUE_UNKNOWN && bit(isa->preserved & routine->work->spilled, number);
        bool same = number == isa->sp ? !value.n : value_is(value, VALUE_ENTRY, number);
        routine->changes |= (uint32_t)(!restored && !same) << number;
    }
}

/* What could not be told before the whole routine was known. */
static Facts conclude(const Routine *routine, const FactSpan *span)
{
    Facts facts = span->facts;
    if (routine->work->incomplete)
        facts_prefer_stack(&facts);
    /* A helper that has popped its caller's words, as mcount does, has no frame of its own left. */
    if (span->popped && routine->exact &&
        routine->exit.r[routine->exit.sp].n == (uint32_t)span->popped)
        facts_resume(&facts, 0);
    if (facts_give_caller(facts))
        return facts;
    if (routine->returns || (facts.kind != FACTS_MOVED && facts.kind != FACTS_SP))
        return (Facts){.kind = FACTS_UNKNOWN};
    return facts.kind == FACTS_MOVED ? (Facts){.kind = FACTS_ROOT}
                                     : (Facts){.kind = FACTS_NO_RETURN, .words = facts.words};
}

static void collect(Analysis *analysis, const Routine *routine, const Block *block)
{
    const Work *work = routine->work;
    GArray *spans = analysis->spans;
    for (guint i = 0; i < block->spans.count; i++) {
        FactSpan span = g_array_index(work->spans, FactSpan, block->spans.first + i);
        FactSpan *last = spans->len > routine->spans.first
                             ? &g_array_index(spans, FactSpan, spans->len - 1)
                             : NULL;
        span.facts = conclude(routine, &span);
        if (last && last->end == span.start && last->seeded == span.seeded &&
            facts_equal(&last->facts, &span.facts))
            last->end = span.end;
        else
            g_array_append_val(spans, span);
    }
    if (block->calls.count)
        g_array_append_vals(analysis->calls, &g_array_index(work->calls, Call, block->calls.first),
                            block->calls.count);
}

static void finish(Analysis *analysis, Routine *routine)
{
    Work *work = routine->work;
    summarise(analysis->isa, routine);
    routine->spans.first = analysis->spans->len;
    routine->calls.first = analysis->calls->len;
    for (guint i = 0; analysis->budget > 0 && i < work->blocks->len; i++)
        collect(analysis, routine, work->blocks->pdata[i]);
    routine->spans.count = analysis->spans->len - routine->spans.first;
    routine->calls.count = analysis->calls->len - routine->calls.first;

    blocks_clear(analysis, work);
    g_ptr_array_add(analysis->spare_work, g_steal_pointer(&routine->work));
    routine->done = true;
}

/* False if it has to wait for `analysis->wanted`. */
static bool settle(Analysis *analysis, Routine *routine)
{
    Work *work = routine->work;
    while (analysis->budget > 0) {
        if (work->restart)
            restart(analysis, routine);
        if (work->first_dirty >= work->blocks->len) {
            if (!seed_next_gap(analysis, routine))
                break;
            continue;
        }
        Block *block = work->blocks->pdata[work->first_dirty];
        if (!block->dirty) {
            work->first_dirty++;
            continue;
        }
        block->dirty = false;
        const Block *next = work->first_dirty + 1 < work->blocks->len
                                ? work->blocks->pdata[work->first_dirty + 1]
                                : NULL;
        pass_run(&(Pass){analysis, routine, work, block}, next ? next->start : UINT32_MAX);
        if (analysis->wanted) {
            block->dirty = true;
            return false;
        }
    }
    return true;
}

void routine_follow(Analysis *analysis, Routine *routine)
{
    if (routine->done)
        return;
    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    while (routine) {
        if (!routine->work)
            begin(analysis, routine);
        if (settle(analysis, routine)) {
            finish(analysis, routine);
            routine = waiting->len ? g_ptr_array_steal_index(waiting, waiting->len - 1) : NULL;
        } else {
            g_ptr_array_add(waiting, routine);
            routine = g_steal_pointer(&analysis->wanted);
        }
    }
}
