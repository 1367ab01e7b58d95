#include "table/rows.h"

#include "table/table.h"

/* Beyond this, data is not a function's own literals or tables. */
#define MAX_FILL_BYTES 4096

/* A run of units with the same facts, or a run of filler, whose rule does not matter. */
typedef struct {
    const Code *code;
    const Verdict *verdict;
    guint area;
    uint32_t start, end;
    enum {
        RUN_CODE,
        RUN_FILL,
        RUN_STRANGE /* neither known to be code nor known not to be */
    } kind;
    Facts facts;
} Run;

static bool is_padding(const Code *code, const Area *area, uint32_t start, uint32_t end)
{
    uint32_t mode = code_with_mode(code, start, 0) - start;
    while (start < end) {
        unsigned size = code_padding_at(code, start + mode);
        if (!size && area->bytes[start - area->start])
            return false;
        start += size ? size : 1u << code->shift;
    }
    return true;
}

static bool next_run(Run *run)
{
    const Code *code = run->code;
    const Area *area = NULL;
    for (; run->area < code->areas->len; run->area++) {
        area = &g_array_index(code->areas, Area, run->area);
        run->start = MAX(run->end, area->start);
        if ((run->start - area->start) >> code->shift < area->size >> code->shift)
            break;
    }
    if (run->area == code->areas->len)
        return false;

    const uint32_t *units = run->verdict->units->pdata[run->area];
    uint32_t unit = (run->start - area->start) >> code->shift, count = area->size >> code->shift;
    uint32_t index = units[unit];
    uint8_t mask = index ? 0 : UNIT_DATA | UNIT_IN_SYMBOL, flags = area->units[unit] & mask;
    while (unit < count && units[unit] == index && (area->units[unit] & mask) == flags)
        unit++;
    run->end = area->start + (unit << code->shift);
    run->facts = g_array_index(run->verdict->facts, Facts, index);
    if (!index && (flags & UNIT_DATA || is_padding(code, area, run->start, run->end)))
        run->kind = RUN_FILL;
    else
        run->kind = index || flags ? RUN_CODE : RUN_STRANGE;
    return true;
}

GArray *rows_of(const Code *code, const Verdict *verdict)
{
    GArray *rows = g_array_new(false, false, sizeof(Row));
    Facts facts = {0};
    Row *last = NULL;
    uint32_t filled = 0; /* where the last row and the filler after it end */
    for (Run run = {.code = code, .verdict = verdict}; next_run(&run);) {
        bool adjoins = last && run.start == filled && filled - last->end <= MAX_FILL_BYTES;
        if (run.kind == RUN_STRANGE || (run.kind == RUN_FILL && !adjoins))
            continue;
        filled = run.end;
        if (run.kind == RUN_FILL)
            continue;
        if (!adjoins || !facts_narrow(&facts, run.facts)) {
            /* Filler takes the rule that follows it, which is right even if it runs. */
            Row row = {.start = adjoins ? last->end : run.start};
            g_array_append_val(rows, row);
            last = &g_array_index(rows, Row, rows->len - 1);
            facts = run.facts;
        }
        last->end = run.end;
        last->rule = facts_rule(facts);
    }
    return rows;
}

void rows_list_gaps(const Code *code, const Verdict *verdict, GArray *gaps)
{
    for (Run run = {.code = code, .verdict = verdict}; code->isa && next_run(&run);) {
        if (run.kind != RUN_CODE ||
            (run.facts.kind != FACTS_UNKNOWN && run.facts.kind != FACTS_NO_RETURN))
            continue;
        const Symbol *function = image_function_at(code->image, run.start);
        if (!function)
            continue;
        run.end = (uint32_t)MIN(run.end, function->address + function->size);
        run.end += -run.end % (1u << code->shift);
        if (!gaps->len || g_array_index(gaps, TableGap, gaps->len - 1).function != function)
            g_array_append_val(gaps, ((TableGap){function, 0}));
        g_array_index(gaps, TableGap, gaps->len - 1).bytes += run.end - run.start;
    }
}
