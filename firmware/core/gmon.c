/* Profiling with no link: samples share the call table, and both leave it as a gmon.out. */

#include "../../common/gmon.h"
#include "calls.h"

/* Marks a slot as samples of one address. No call returns here. */
#define FIRMPROF_SAMPLE_SITE 2u

/* The slots of a page that calls cannot take from samples. */
#define FIRMPROF_SAMPLE_SHARE (FIRMPROF_PAGE_SLOTS * 3 / 16)

/* The slots compared in the search for a small count. */
#define FIRMPROF_CANDIDATES 8u

#define FIRMPROF_IN_GMON FIRMPROF_IN_PART("gmon")

FIRMPROF_IN_BSS("gmon") static struct firmprof_gmon {
    uint32_t rate, merged;
    uint16_t sample_slots[FIRMPROF_PAGES];
} firmprof_gmons[FIRMPROF_CORES];

FIRMPROF_IN_BSS("pcs") static void (*firmprof_pc_takers[FIRMPROF_CORES])(uintptr_t, uint32_t);

/* Without the bit that selects Thumb code. */
FIRMPROF_INLINE uint32_t firmprof_code_address(uint32_t address)
{
    return address >> firmprof_cpu_shift(FIRMPROF_CPU) << firmprof_cpu_shift(FIRMPROF_CPU);
}

FIRMPROF_INLINE uint32_t firmprof_sampled_pc(const struct firmprof_registers *registers)
{
    struct firmprof_frame frame;
    firmprof_arch_frame(registers, &frame);
    return firmprof_code_address(frame.address);
}

/* Finds the two least counts among a few of a page's samples, or of its calls. */
FIRMPROF_INLINE void firmprof_gmon_least(struct firmprof_calls *calls, uint32_t home, bool samples,
                                         uint32_t least[2])
{
    const struct firmprof_slot *slots = calls->arcs.slots;
    uint32_t at = firmprof_arcs_pick(&calls->arcs, home), found = 0;
    for (uint32_t left = FIRMPROF_PAGE_SLOTS; left && found < FIRMPROF_CANDIDATES; left--) {
        at = firmprof_page_after(at);
        if (((slots[at].site ^ calls->disguise) == FIRMPROF_SAMPLE_SITE) != samples)
            continue;
        if (!found || slots[at].room > slots[least[0]].room) {
            least[1] = least[0];
            least[0] = at;
        } else if (found == 1 || slots[at].room > slots[least[1]].room) {
            least[1] = at;
        }
        found++;
    }
}

/* Of two rarely sampled addresses, one gets the samples of both, with a chance in proportion to its
 * own. So no time is lost, no function gains on average, and none is blamed that did not run. */
FIRMPROF_INLINE void firmprof_gmon_merge(struct firmprof_calls *calls, struct firmprof_gmon *gmon,
                                         const uint32_t least[2])
{
    struct firmprof_slot *slots = calls->arcs.slots;
    uint32_t first = ~slots[least[0]].room, both = first + ~slots[least[1]].room;
    uint32_t draw = firmprof_arcs_random(&calls->arcs);
    unsigned loser = draw * (both >> 16) + (draw * (both & 0xFFFF) >> 16) < first;
    gmon->merged += ~slots[least[loser]].room;
    slots[least[!loser]].room = ~both;
    firmprof_arcs_remove(&calls->arcs, least[loser]);
}

FIRMPROF_IN_GMON static bool firmprof_gmon_evict(struct firmprof_calls *calls, uint32_t home,
                                                 uint32_t mask)
{
    (void)mask;
    struct firmprof_gmon *gmon = &firmprof_gmons[firmprof_core_number()];
    uint16_t *sample_slots = &gmon->sample_slots[home / FIRMPROF_PAGE_SLOTS];
    bool samples = *sample_slots > FIRMPROF_SAMPLE_SHARE;
    uint32_t least[2] = {home, home};
    firmprof_gmon_least(calls, home, samples, least);
    if (samples) {
        firmprof_gmon_merge(calls, gmon, least);
        --*sample_slots;
    } else {
        firmprof_total_add(&calls->dropped, ~calls->arcs.slots[least[0]].room, 0);
        firmprof_arcs_remove(&calls->arcs, least[0]);
    }
    return true;
}

FIRMPROF_IN_GMON static void firmprof_gmon_listen(struct firmprof_core *core,
                                                  const struct firmprof_registers *registers)
{
    struct firmprof_calls *calls = firmprof_these_calls();
    uint32_t state = calls->state;
    if (state == FIRMPROF_CALLS_BUSY || firmprof_switched_away())
        return;
    calls->state = FIRMPROF_CALLS_BUSY;
    uint32_t bin = firmprof_sampled_pc(registers) / FIRMPROF_GMON_BIN_WIDTH;
    uint32_t key = firmprof_arc_key(FIRMPROF_SAMPLE_SITE, bin * FIRMPROF_GMON_BIN_WIDTH, 0);
    uint32_t site = FIRMPROF_SAMPLE_SITE ^ calls->disguise, home = firmprof_arcs_home(key);
    if (!firmprof_arcs_add(&calls->arcs, key, site, core->schedule.cells)) {
        if (firmprof_arcs_full(&calls->arcs, home))
            firmprof_gmon_evict(calls, home, 0);
        firmprof_arcs_insert(&calls->arcs, key, site, 0, core->schedule.cells);
        firmprof_gmons[firmprof_core_number()].sample_slots[home / FIRMPROF_PAGE_SLOTS]++;
    }
    calls->state = state;
}

FIRMPROF_IN_PART("pcs")
static void firmprof_pcs_listen(struct firmprof_core *core,
                                const struct firmprof_registers *registers)
{
    firmprof_pc_takers[firmprof_core_number()](firmprof_sampled_pc(registers),
                                               core->schedule.cells);
}

FIRMPROF_IN_PART("pcs")
int firmprof_sample_pcs(uint32_t rate, void (*take)(uintptr_t pc, uint32_t periods))
{
    if (!take || !rate)
        return take ? FIRMPROF_ERROR_RATE : FIRMPROF_ERROR_ARGUMENT;
    uint32_t mask = firmprof_arch_mask();
    int result = firmprof_begin_run(firmprof_this_core(), rate, firmprof_pcs_listen);
    if (result == FIRMPROF_OK)
        firmprof_pc_takers[firmprof_core_number()] = take;
    firmprof_arch_unmask(mask);
    return result;
}

FIRMPROF_INLINE int firmprof_gmon_begin(uint32_t rate)
{
    int result = firmprof_begin_run(firmprof_this_core(), rate, firmprof_gmon_listen);
    if (result != FIRMPROF_OK)
        return result;
    struct firmprof_calls *calls = firmprof_these_calls();
    volatile struct firmprof_gmon *gmon = &firmprof_gmons[firmprof_core_number()];
    if (calls->evict != firmprof_gmon_evict) {
        gmon->merged = 0;
        for (unsigned page = 0; page < FIRMPROF_PAGES; page++)
            gmon->sample_slots[page] = 0;
    }
    /* The rate that the timer gives, which a coarse one cannot make the rate asked for. */
    const struct firmprof_key *key = &firmprof_this_core()->key;
    gmon->rate = (key->ticks_per_second + key->cell_ticks / 2) / key->cell_ticks;
    firmprof_calls_begin(calls, firmprof_gmon_evict);
    return FIRMPROF_OK;
}

FIRMPROF_INLINE int firmprof_gmon_end(void)
{
    struct firmprof_core *core = firmprof_this_core();
    if (!core->listener || core->running)
        return FIRMPROF_ERROR_NOT_RUNNING;
    firmprof_timer_stop();
    core->listener = NULL;
    firmprof_these_calls()->state = FIRMPROF_CALLS_OFF;
    firmprof_calls_disguise(firmprof_these_calls(), 1);
    return FIRMPROF_OK;
}

/* Starts the calling core, or with a rate of 0 stops it. */
FIRMPROF_IN_GMON static int firmprof_gmon_switch(uint32_t rate)
{
    uint32_t mask = firmprof_arch_mask();
    int result = rate ? firmprof_gmon_begin(rate) : firmprof_gmon_end();
    firmprof_arch_unmask(mask);
    return result;
}

FIRMPROF_IN_GMON int firmprof_gmon_start(uint32_t rate)
{
    if (!rate)
        return FIRMPROF_ERROR_RATE;
    if (!FIRMPROF_VISITS_CORES)
        return firmprof_gmon_switch(rate);
    if (firmprof_any_core_busy())
        return FIRMPROF_ERROR_RUNNING;
    firmprof_instead = firmprof_gmon_switch;
    int result = firmprof_os_start(rate);
    if (result != FIRMPROF_OK)
        firmprof_instead = NULL;
    return result;
}

FIRMPROF_IN_GMON int firmprof_gmon_stop(void)
{
    if (!FIRMPROF_VISITS_CORES)
        return firmprof_gmon_switch(0);
    firmprof_instead = firmprof_gmon_switch;
    int result = firmprof_os_stop();
    firmprof_instead = NULL;
    return result;
}

FIRMPROF_IN_GMON void firmprof_gmon_clear(void)
{
    for (struct firmprof_calls *calls = firmprof_calls; calls != firmprof_calls + FIRMPROF_CORES;
         calls++) {
        if (calls->evict == firmprof_gmon_evict && calls->state == FIRMPROF_CALLS_OFF) {
            firmprof_arcs_clear(&calls->arcs);
            calls->evict = NULL;
        }
    }
}

struct firmprof_gmon_file {
    size_t (*write)(void *context, const void *bytes, size_t size);
    void *context;
    bool failed;
};

FIRMPROF_IN_GMON static void firmprof_gmon_put(struct firmprof_gmon_file *file, const void *bytes,
                                               size_t size)
{
    if (file->write && !file->failed)
        file->failed = file->write(file->context, bytes, size) != size;
}

FIRMPROF_IN_GMON static void firmprof_gmon_put_record(struct firmprof_gmon_file *file, uint8_t tag,
                                                      uintptr_t from, uintptr_t to, uint32_t count)
{
    const uintptr_t addresses[2] = {from, to};
    firmprof_gmon_put(file, &tag, sizeof tag);
    firmprof_gmon_put(file, addresses, sizeof addresses);
    firmprof_gmon_put(file, &count, sizeof count);
}

/* A histogram of one bin, as often as its count needs: the file grows with the samples alone. */
FIRMPROF_IN_GMON static void firmprof_gmon_put_bin(struct firmprof_gmon_file *file, uint32_t rate,
                                                   uintptr_t address, uint32_t samples)
{
    do {
        uint16_t bin =
            (uint16_t)(samples < FIRMPROF_GMON_BIN_MAX ? samples : FIRMPROF_GMON_BIN_MAX);
        firmprof_gmon_put_record(file, FIRMPROF_GMON_HISTOGRAM, address,
                                 address + FIRMPROF_GMON_BIN_WIDTH, 1);
        firmprof_gmon_put(file, &rate, sizeof rate);
        firmprof_gmon_put(file, FIRMPROF_GMON_DIMENSION, FIRMPROF_GMON_DIMENSION_BYTES);
        firmprof_gmon_put(file, &bin, sizeof bin);
        samples -= bin;
    } while (samples);
}

FIRMPROF_INLINE void firmprof_gmon_put_table(struct firmprof_gmon_file *file,
                                             const struct firmprof_calls *calls,
                                             struct firmprof_gmon_totals *totals)
{
    for (uint32_t at = 0; at < FIRMPROF_CALL_SLOTS; at++) {
        struct firmprof_arc arc = firmprof_arcs_get(&calls->arcs, at, calls->disguise);
        if (arc.site == FIRMPROF_SAMPLE_SITE) {
            firmprof_gmon_put_bin(file, totals->rate, arc.callee, arc.calls);
            totals->samples += arc.calls;
        } else if (firmprof_slot_used(&calls->arcs.slots[at])) {
            /* Within the call: a return address may lie past the end of the caller. */
            firmprof_gmon_put_record(file, FIRMPROF_GMON_ARC, firmprof_code_address(arc.site) - 1,
                                     firmprof_code_address(arc.callee), arc.calls);
            totals->calls += arc.calls;
        }
    }
}

FIRMPROF_IN_GMON int firmprof_gmon_write(size_t (*write)(void *context, const void *bytes,
                                                         size_t size),
                                         void *context, struct firmprof_gmon_totals *totals)
{
    if (!totals)
        return FIRMPROF_ERROR_ARGUMENT;
    for (size_t i = 0; i < sizeof *totals; i++)
        ((volatile uint8_t *)totals)[i] = 0; /* or the compiler calls memset */
    for (unsigned core = 0; core < FIRMPROF_CORES; core++) {
        if (firmprof_calls[core].evict != firmprof_gmon_evict)
            continue;
        if (firmprof_calls[core].state != FIRMPROF_CALLS_OFF)
            return FIRMPROF_ERROR_RUNNING;
        totals->rate = firmprof_gmons[core].rate;
        totals->merged_samples += firmprof_gmons[core].merged;
        const struct firmprof_total *dropped = &firmprof_calls[core].dropped;
        totals->dropped_calls += (uint64_t)dropped->high << 32 | dropped->low;
    }
    if (!totals->rate)
        return FIRMPROF_ERROR_NOT_RUNNING;

    static const uint32_t after_magic[1 + FIRMPROF_GMON_SPARE_BYTES / 4] = {FIRMPROF_GMON_VERSION};
    struct firmprof_gmon_file file = {write, context, false};
    firmprof_gmon_put(&file, FIRMPROF_GMON_MAGIC, FIRMPROF_GMON_MAGIC_BYTES);
    firmprof_gmon_put(&file, after_magic, sizeof after_magic);
    for (unsigned core = 0; core < FIRMPROF_CORES; core++)
        if (firmprof_calls[core].evict == firmprof_gmon_evict)
            firmprof_gmon_put_table(&file, &firmprof_calls[core], totals);
    /* gprof refuses a file with no histogram. */
    if (!totals->samples)
        firmprof_gmon_put_bin(&file, totals->rate, (uintptr_t)firmprof_gmon_start / 2 * 2, 0);
    /* A sample can move more than once. */
    if (totals->merged_samples > totals->samples)
        totals->merged_samples = totals->samples;
    return file.failed ? FIRMPROF_ERROR_TRANSPORT : FIRMPROF_OK;
}
