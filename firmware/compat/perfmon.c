/* ESP-IDF's perfmon interface. Its names have no prefix, so it is compiled apart from firmprof.c.
 */
#include "include/perfmon.h"

#include "../arch/xtensa/events.h"
#include "../contract/base.h"

#define COUNTERS 2

#define CORE firmprof_counter_core()

/* Where the SDK's own tables are in the build, the lines have its wording. */
#if !__has_include(<xtensa_perfmon_masks.h>)
const xtensa_perfmon_select_t xtensa_perfmon_select_table[] = {
    {XTPERF_CNT_CYCLES, "Clock"},
    {XTPERF_CNT_OVERFLOW, "Counter wraps"},
    {XTPERF_CNT_INSN, "Instructions completed"},
    {XTPERF_CNT_D_STALL, "Cycles spent waiting for data"},
    {XTPERF_CNT_I_STALL, "Cycles spent waiting for code or a unit"},
    {XTPERF_CNT_EXR, "Traps, interrupts and replays"},
    {XTPERF_CNT_BUBBLES, "Empty pipeline cycles"},
    {XTPERF_CNT_I_TLB, "Translation of code addresses"},
    {XTPERF_CNT_I_MEM, "Fetches"},
    {XTPERF_CNT_D_TLB, "Translation of data addresses"},
    {XTPERF_CNT_D_LOAD_U1, "Unit 1's loads"},
    {XTPERF_CNT_D_LOAD_U2, "Unit 2's loads"},
    {XTPERF_CNT_D_LOAD_U3, "Unit 3's loads"},
    {XTPERF_CNT_D_STORE_U1, "Unit 1's stores"},
    {XTPERF_CNT_D_STORE_U2, "Unit 2's stores"},
    {XTPERF_CNT_D_STORE_U3, "Unit 3's stores"},
    {XTPERF_CNT_D_ACCESS_U1, "Unit 1's accesses"},
    {XTPERF_CNT_D_ACCESS_U2, "Unit 2's accesses"},
    {XTPERF_CNT_D_ACCESS_U3, "Unit 3's accesses"},
    {XTPERF_CNT_MULTIPLE_LS, "Instructions by their use of memory"},
    {XTPERF_CNT_OUTBOUND_PIF, "Requests to the bus"},
    {XTPERF_CNT_INBOUND_PIF, "Requests from the bus"},
    {XTPERF_CNT_PREFETCH, "Reading ahead"},
    {XTPERF_CNT_IDMA, "The core's DMA engine"},
    {XTPERF_CNT_INSN_LENGTH, "Instructions by size"},
    {-1, ""},
};

/* A mask of several bits gets no line, since each of its bits has one. */
#define LINE(code, name, text)                                                                     \
    {(code) >> 16, (code) & ((code)-1) & 0xFFFF ? 0 : (code)&0xFFFF, text},
const xtensa_perfmon_masks_t xtensa_perfmon_masks_table[] = {
    {XTPERF_CNT_CYCLES, XTPERF_MASK_CYCLES, "Every cycle"},
    FIRMPROF_XTENSA_EVENTS(LINE){-1, 0, ""},
};

/* On a core with fewer events it ends in pairs of zeros, as perfmon's does. */
#define PAIR(code, name, text) (code) >> 16, (code)&0xFFFF,
const uint32_t xtensa_perfmon_select_mask_all[MAX_PERFMON_EVENTS * 2] = {
    XTPERF_CNT_CYCLES, XTPERF_MASK_CYCLES, FIRMPROF_XTENSA_EVENTS(PAIR)};
#endif

static struct perfmon {
    struct firmprof_counter counters[COUNTERS];
    uint32_t controls[COUNTERS]; /* as the register would hold them, for the dump */
    bool started;
} perfmons[FIRMPROF_CORES];

/* A pair's name for firmprof. Another CPU has only the two portable ones. */
FIRMPROF_FUNCTION static void name_pair(char *name, uint32_t select, uint32_t mask)
{
    struct firmprof_event first;
    bool xtensa = firmprof_event_at(1, &first) && first.code >> 16 == XTPERF_CNT_INSN;
    select &= 31;
    mask &= 0xFFFF;
    const char *format = xtensa ? "0x%x" : "none";
    if (select == XTPERF_CNT_CYCLES && mask & XTPERF_MASK_CYCLES)
        format = "cycles";
    if (select == XTPERF_CNT_INSN && (mask & XTPERF_MASK_INSN_ALL) == XTPERF_MASK_INSN_ALL)
        format = "instructions";
    (void)snprintf(name, FIRMPROF_EVENT_NAME_BYTES, format, (unsigned)(select << 16 | mask));
}

struct outcome {
    uint64_t least_cycles, most_cycles, mean;
    bool counted;
};

FIRMPROF_FUNCTION static int take_result(void *context, const struct firmprof_result *result)
{
    struct outcome *outcome = context;
    if (!result->index) {
        outcome->least_cycles = result->minimum;
        outcome->most_cycles = result->maximum;
    }
    outcome->mean = result->mean;
    outcome->counted = result->status == FIRMPROF_COUNTED && result->mean <= UINT32_MAX;
    return 0;
}

FIRMPROF_FUNCTION esp_err_t xtensa_perfmon_exec(const xtensa_perfmon_config_t *config)
{
    if (!config || !config->call_function || !config->callback || config->repeat_count <= 0)
        return ESP_ERR_INVALID_ARG;
    char events[sizeof "cycles" + FIRMPROF_EVENT_NAME_BYTES] = "cycles,";
    struct outcome outcome;
    const struct firmprof_measurement measurement = {
        .function = config->call_function,
        .argument = config->call_params,
        .events = events,
        .repeat = (uint32_t)config->repeat_count,
        .filter = config->tracelevel < 0 ? 0 : FIRMPROF_ABOVE_LEVEL(config->tracelevel),
        .callback = take_result,
        .context = &outcome,
    };

    esp_err_t error = ESP_OK;
    for (uint32_t pair = 0; pair < config->counters_size; pair++) {
        uint32_t select = config->select_mask[2 * pair], mask = config->select_mask[2 * pair + 1];
        name_pair(events + sizeof "cycles", select, mask);
        if (firmprof_measure(&measurement) != FIRMPROF_OK || !outcome.counted) {
            error = ESP_ERR_NOT_SUPPORTED;
            continue;
        }
        if ((float)(uint32_t)(outcome.most_cycles - outcome.least_cycles) >
            (float)(uint32_t)outcome.most_cycles * config->max_deviation)
            return ESP_FAIL;
        config->callback(config->callback_params, select, mask, (uint32_t)outcome.mean);
    }
    return error;
}

FIRMPROF_FUNCTION void xtensa_perfmon_view_cb(void *params, uint32_t select, uint32_t mask,
                                              uint32_t value)
{
    FILE *file = params ? params : stdout;
    for (const xtensa_perfmon_select_t *row = xtensa_perfmon_select_table; row->select >= 0; row++)
        if ((uint32_t)row->select == select)
            (void)fprintf(file, "Value = %9lu, select = %2d, mask = %04x.  %s.\n",
                          (unsigned long)value, row->select, (unsigned)mask, row->description);
    for (const xtensa_perfmon_masks_t *row = xtensa_perfmon_masks_table; row->select >= 0; row++)
        if ((uint32_t)row->select == select && (uint32_t)row->mask & mask)
            (void)fprintf(file, "%18s%s\n", "", row->description);
}

FIRMPROF_FUNCTION static struct firmprof_counter *counter_of(int id)
{
    return id >= 0 && id < COUNTERS ? &perfmons[CORE].counters[id] : NULL;
}

FIRMPROF_FUNCTION esp_err_t xtensa_perfmon_init(int id, uint16_t select, uint16_t mask,
                                                int kernelcnt, int tracelevel)
{
    struct firmprof_counter *counter = counter_of(id);
    if (!counter)
        return ESP_ERR_INVALID_ARG;
    char name[FIRMPROF_EVENT_NAME_BYTES];
    name_pair(name, select, mask);
    uint32_t filter =
        kernelcnt & 1 ? FIRMPROF_ABOVE_LEVEL(tracelevel) : FIRMPROF_UP_TO_LEVEL(tracelevel);
    perfmons[CORE].controls[id] = (uint32_t)mask << 16 | (select & 31u) << 8 | (filter & 0xFF);
    if (firmprof_counter_configure(counter, name, filter == FIRMPROF_UP_TO_LEVEL(15) ? 0 : filter))
        return ESP_ERR_NOT_SUPPORTED;
    if (perfmons[CORE].started)
        firmprof_counter_start(counter);
    return ESP_OK;
}

FIRMPROF_FUNCTION esp_err_t xtensa_perfmon_reset(int id)
{
    return firmprof_counter_reset(counter_of(id)) == FIRMPROF_ERROR_ARGUMENT ? ESP_ERR_INVALID_ARG
                                                                             : ESP_OK;
}

FIRMPROF_FUNCTION void xtensa_perfmon_start(void)
{
    perfmons[CORE].started = true;
    for (int id = 0; id < COUNTERS; id++)
        firmprof_counter_start(counter_of(id));
}

FIRMPROF_FUNCTION void xtensa_perfmon_stop(void)
{
    for (int id = 0; id < COUNTERS; id++)
        firmprof_counter_stop(counter_of(id));
    perfmons[CORE].started = false;
}

FIRMPROF_FUNCTION uint32_t xtensa_perfmon_value(int id)
{
    uint64_t count = 0;
    firmprof_counter_read(counter_of(id), &count);
    return (uint32_t)count;
}

FIRMPROF_FUNCTION esp_err_t xtensa_perfmon_overflow(int id)
{
    if (!counter_of(id))
        return ESP_ERR_INVALID_ARG;
    return firmprof_counter_overflow(counter_of(id)) ? ESP_FAIL : ESP_OK;
}

FIRMPROF_FUNCTION void xtensa_perfmon_dump(void)
{
    const struct perfmon *perfmon = &perfmons[CORE];
    (void)printf("perfmon: PGM=%08x, INTPC=%08x\n", (unsigned)perfmon->started, 0u);
    for (int id = 0; id < COUNTERS; id++)
        (void)printf("perfmon: pm%d=%08x, pmctrl%d=%08x, pmstat%d=%08x\n", id,
                     (unsigned)xtensa_perfmon_value(id), id, (unsigned)perfmon->controls[id], id,
                     (unsigned)(xtensa_perfmon_overflow(id) == ESP_FAIL));
}
