/* Where paths meet. Compiled code has one frame layout at each address, so two paths that disagree
 * show that one of them cannot happen: a call does not return, or a seed was wrong. */
#include "table/analysis/routine.h"

guint count_of(const GArray *addresses, uint32_t address)
{
    guint count = 0;
    for (guint i = 0; i < addresses->len; i++)
        count += g_array_index(addresses, uint32_t, i) == address;
    return count;
}

guint blocks_index_after(const Work *work, uint32_t address)
{
    guint low = 0, high = work->blocks->len;
    /* Most paths lead to just after the block that is running. */
    for (guint near = work->first_dirty; near < MIN(work->first_dirty + 3, high); near++)
        if (((const Block *)work->blocks->pdata[near])->start <= address)
            low = near + 1;
        else
            high = near;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (((const Block *)work->blocks->pdata[middle])->start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void blocks_clear(Analysis *analysis, Work *work)
{
    g_ptr_array_extend(analysis->spare_blocks, work->blocks, NULL, NULL);
    g_ptr_array_set_size(work->blocks, 0);
    work->first_dirty = 0;
}

void blocks_reject_seed(Work *work)
{
    if (!work->restart)
        g_array_append_val(work->bad_seeds, work->seed);
    work->restart = true;
}

static bool contradict(const Pass *pass, const Machine *a, const Machine *b)
{
    unsigned link = pass->routine->link;
    enum firmprof_cpu cpu = pass->analysis->code->cpu;
    Value sp = a->r[a->sp];
    if (value_is(b->r[a->sp], sp.kind, sp.n) && a->saved == b->saved &&
        (machine_has_saved(a, link) || a->r[link].kind == b->r[link].kind))
        return false;
    Machine both = *a;
    machine_join(&both, b);
    return !facts_give_caller(facts_of(&both, cpu, link)) &&
           facts_give_caller(facts_of(a, cpu, link)) && facts_give_caller(facts_of(b, cpu, link));
}

static void make_dirty(Work *work, guint index)
{
    ((Block *)work->blocks->pdata[index])->dirty = true;
    work->first_dirty = MIN(work->first_dirty, index);
}

static void meet(Pass *pass, guint index, const Machine *machine, bool doubtful)
{
    Work *work = pass->work;
    Block *block = work->blocks->pdata[index];
    if ((doubtful != block->doubtful || work->seed) && contradict(pass, &block->in, machine)) {
        if (doubtful)
            return;
        if (block->doubtful) {
            g_array_append_val(work->dead_ends, block->start);
            work->restart = true;
        } else {
            blocks_reject_seed(work);
        }
        return;
    }
    block->doubtful &= doubtful;
    if (machine_join(&block->in, machine))
        make_dirty(work, index);
}

/* Most values in a function's body never bear on its frame, and would only send the analysis round
 * each loop again as they change. A routine that turns out to need them starts over with care. */
static void forget_bystanders(const Pass *pass, Machine *machine)
{
    const Isa *isa = pass->analysis->isa;
    uint32_t links = 1u << isa->link | 1u << pass->routine->link;
    uint32_t frame = pass->analysis->frame_pointers | 1u << isa->sp;
    uint32_t wanted = links | frame | (isa->preserved & ~machine->saved);
    uint32_t kept = 0;
    FOR_EACH_BIT (number, machine->known) {
        Value value = machine->r[number];
        bool keep = value.kind == VALUE_ENTRY ? bit(wanted, value.n)
                                              : bit(value_on_stack(value) ? frame : links, number);
        kept |= (uint32_t)keep << number;
    }
    machine_ignore(machine, ~kept);
}

void blocks_reach(Pass *pass, uint32_t target, const Machine *machine, bool doubtful)
{
    Work *work = pass->work;
    GPtrArray *spare = pass->analysis->spare_blocks;
    if (doubtful && count_of(work->dead_ends, target))
        return;
    guint index = blocks_index_after(work, target);
    const Block *before = index ? work->blocks->pdata[index - 1] : NULL;
    if (before && before->start == target) {
        meet(pass, index - 1, machine, doubtful);
        return;
    }
    if (before && before->end > target)
        make_dirty(work, index - 1);

    Block *block =
        spare->len ? g_ptr_array_steal_index_fast(spare, spare->len - 1) : g_new(Block, 1);
    block->start = block->end = target;
    block->doubtful = block->after_call = doubtful;
    block->seeded = work->seed != 0;
    block->spans.count = block->calls.count = 0;
    machine_copy(&block->in, machine);
    if (!work->careful && machine_has_saved(machine, pass->routine->link))
        forget_bystanders(pass, &block->in);
    g_ptr_array_insert(work->blocks, (gint)index, block);
    make_dirty(work, index);
}
