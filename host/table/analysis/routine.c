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
        routine->starts_up = analysis->start_up && (entry == analysis->start_up[0] ||
                                                    (entry && entry == analysis->start_up[1]));
        g_hash_table_add(analysis->by_entry, routine);
        g_ptr_array_add(analysis->routines, routine);
    }
    return routine;
}

static void restart(Analysis *analysis, Routine *routine)
{
    Work *work = routine->work;
    blocks_clear(analysis, work);
    g_array_set_size(work->dispatches, 0);
    work->scanned = work->seed = work->written = work->spilled = 0;
    work->restart = work->incomplete = work->exits = false;
    routine->returns = routine->trap_returns = routine->overpops = routine->stumbles = false;
    routine->exact = true;
    seed_entry(analysis, routine);
}

static void begin(Analysis *analysis, Routine *routine)
{
    unsigned width;
    bool is_signed;
    routine->work = g_new(Work, 1);
    *routine->work = (Work){
        .blocks = g_ptr_array_new(),
        .dispatches = g_array_new(false, false, sizeof(Dispatch)),
        .dead_ends = g_array_new(false, false, sizeof(uint32_t)),
        .bad_seeds = g_array_new(false, false, sizeof(uint32_t)),
        .is_switch_helper = switch_helper_at(analysis->code, routine->entry, &width, &is_signed),
    };
    restart(analysis, routine);
}

static void summarise(const Isa *isa, Routine *routine)
{
    Machine *exit = &routine->exit;
    routine->exact &= routine->work->exits && exit->r[isa->sp].kind == VALUE_STACK;
    exit->written = routine->work->written;
    /* A register that was saved is restored, even if the analysis lost sight of it on the way. */
    FOR_EACH_BIT (number, isa->preserved & routine->work->spilled)
        if (exit->r[number].kind == VALUE_UNKNOWN)
            exit->r[number] = (Value){VALUE_ENTRY, number};
}

static void finish(Analysis *analysis, Routine *routine)
{
    Work *work = routine->work;
    summarise(analysis->isa, routine);
    work->describing = true;
    routine->first_span = analysis->spans->len;
    routine->first_call = analysis->calls->len;
    if (analysis->budget > 0)
        for (guint i = 0; i < work->blocks->len; i++)
            pass_run(&(Pass){analysis, routine, work, work->blocks->pdata[i]});
    routine->span_count = analysis->spans->len - routine->first_span;
    routine->call_count = analysis->calls->len - routine->first_call;

    blocks_clear(analysis, work);
    g_ptr_array_unref(work->blocks);
    g_array_unref(work->dispatches);
    g_array_unref(work->dead_ends);
    g_array_unref(work->bad_seeds);
    g_clear_pointer(&routine->work, g_free);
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
        pass_run(&(Pass){analysis, routine, work, block});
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
