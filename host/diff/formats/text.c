/* A comparison for people: the same lines and tables for a terminal and in Markdown. */
#include <inttypes.h>
#include <math.h>

#include "diff/formats/formats.h"
#include "output/grid.h"

typedef struct {
    const DiffReport *report;
    const Comparison *comparison;
    FILE *out;
    bool markdown;
} Page;

typedef struct {
    const char *title;
    Words words;
} Cell;

static void put(const Page *page, const char *text)
{
    for (; *text; text++) {
        if (page->markdown && strchr("\\`*_[]<>|&~$@#", *text))
            fputc('\\', page->out);
        fputc(*text, page->out);
    }
}

G_GNUC_PRINTF(3, 4) static void say(const Page *page, const char *label, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!page->markdown)
        fprintf(page->out, "  %-13s ", label);
    else if (*label)
        fprintf(page->out, "- **%s** ", label);
    else
        fputs("  - ", page->out);
    put(page, text);
    fputc('\n', page->out);
}

/* `grid` collects a terminal's table, and is NULL before the first row. */
static void add_row(const Page *page, Grid **grid, const Cell *cells, const char *title,
                    const char *text)
{
    bool first = !*grid;
    if (first) {
        *grid = grid_new();
        fputc('\n', page->out);
    }
    if (!page->markdown) {
        for (; cells->title; cells++)
            grid_cell(*grid, cells->title, cells->words);
        grid_plain(*grid, title, text);
        return;
    }
    if (first) {
        g_autoptr(GString) rule = g_string_new("|---|");
        fprintf(page->out, "| %s |", title);
        for (const Cell *cell = cells; cell->title; cell++, g_string_append(rule, "--:|"))
            fprintf(page->out, " %s |", cell->title);
        fprintf(page->out, "\n%s\n", rule->str);
    }
    fputs("| ", page->out);
    put(page, text);
    for (; cells->title; cells++)
        fprintf(page->out, " | %s", cells->words.text);
    fputs(" |\n", page->out);
}

static void end_table(const Page *page, const Grid *grid)
{
    if (grid && !page->markdown)
        grid_print(grid, page->out, terminal_width(page->out));
}

static Words difference(const Page *page, Change change)
{
    double value = change.new.value - change.base.value;
    const char *sign = value > 0 ? "+" : value < 0 ? "-" : "";
    return words("%s%s", sign, comparison_words(page->comparison, fabs(value)).text);
}

static Words growth(Change change)
{
    if (change.base.value <= 0)
        return words("%s", change.new.value > 0 ? "new" : "-");
    return words("%+.1f%%", 100 * (change.new.value / change.base.value - 1));
}

static Words growth_margin(Change change)
{
    if (change.base.value <= 0)
        return words("-");
    return words("±%.1f%%",
                 100 * estimate_margin(estimate_growth(change.base, change.new), ESTIMATE_RISK));
}

static void write_head(const Page *page)
{
    const Comparison *comparison = page->comparison;
    for (guint i = 0; i < comparison->runs->len; i++) {
        const DiffRun *run = comparison_run(comparison, i);
        const Facts *facts = &run->profile->facts;
        g_autoptr(GString) text = g_string_new(NULL);
        g_string_printf(text, "%s: %" PRIu64 " samples", run->title, run->profile->total.count);
        if (facts->rate > 0)
            g_string_append_printf(text, " at %.6g Hz", facts->rate);
        if (facts->duration)
            g_string_append_printf(text, " in %s", words_time((double)facts->duration).text);
        if (run->iterations.count)
            g_string_append_printf(text, ", %" PRIu64 " iterations", run->iterations.count);
        say(page, comparison_side(comparison, i) == SIDE_BASE ? "Base" : "New", "%s", text->str);
    }
    Change busy = comparison->busy;
    if (comparison->sampled)
        say(page, "Change", "%s %s in %s, from %s to %s", growth(busy).text,
            growth_margin(busy).text, comparison_subject(comparison),
            comparison_words(comparison, busy.base.value).text,
            comparison_words(comparison, busy.new.value).text);
    for (guint i = 0; i < comparison->notes->len; i++)
        say(page, "Note", "%s", (const char *)comparison->notes->pdata[i]);
}

static void write_culprit(const Page *page, const Culprit *culprit)
{
    const FunctionChange *function = culprit->function;
    g_autoptr(GString) callers = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(culprit->callers) && culprit->callers[i]; i++)
        g_string_append_printf(callers, "%s%s", i ? ", " : ", under ", culprit->callers[i]);
    say(page, "", "%s: %s ±%s (%s)%s", function->name, difference(page, function->self).text,
        comparison_words(page->comparison, function->margin).text, growth(function->self).text,
        callers->str);
}

static void write_culprits(const Page *page, const GArray *culprits)
{
    Change rest = page->comparison->busy;
    for (guint i = 0; i < culprits->len; i++) {
        const Culprit *culprit = &g_array_index(culprits, Culprit, i);
        write_culprit(page, culprit);
        rest.base.value -= culprit->function->self.base.value;
        rest.new.value -= culprit->function->self.new.value;
    }
    if (culprits->len < page->comparison->functions->len)
        say(page, "", "all others together: %s", difference(page, rest).text);
}

static void write_verdicts(const Page *page)
{
    const Comparison *comparison = page->comparison;
    const GArray *gates = page->report->gates;
    for (guint i = 0; i < comparison->doubts->len; i++)
        say(page, "Warning", "%s", (const char *)comparison->doubts->pdata[i]);
    if (comparison->sampled && comparison->unmatched && (!gates->len || comparison->doubts->len))
        say(page, "Warning", "%s", comparison->unmatched);
    for (guint i = 0; i < gates->len; i++) {
        const Gate *gate = &g_array_index(gates, Gate, i);
        g_autofree char *verdict = g_ascii_strup(verdict_name(gate->verdict), -1);
        say(page, verdict, "%s: %s", gate->rule->text, gate->message->str);
        if (gate->culprits)
            write_culprits(page, gate->culprits);
    }
}

static void write_functions(const Page *page)
{
    const Comparison *comparison = page->comparison;
    guint all = comparison->functions->len, limit = page->report->limit;
    guint shown = limit ? MIN(limit, all) : all;
    g_autoptr(Grid) grid = NULL;
    for (guint i = 0; i < shown; i++) {
        const FunctionChange *row = &g_array_index(comparison->functions, FunctionChange, i);
        bool grew = row->self.new.value > row->self.base.value;
        const Cell cells[] = {
            {"Base", comparison_words(comparison, row->self.base.value)},
            {"New", comparison_words(comparison, row->self.new.value)},
            {"Change", difference(page, row->self)},
            {"Margin", words("±%s", comparison_words(comparison, row->margin).text)},
            {"Percent", growth(row->self)},
            {"Sure", words("%s", !row->significant ? "-"
                                 : grew            ? "slower"
                                                   : "faster")},
            {"With callees", difference(page, row->total)},
            {0},
        };
        add_row(page, &grid, cells, "Function", row->name);
    }
    end_table(page, grid);
    if (shown < all)
        fprintf(page->out, "\n%u more changed less; --limit 0 shows all.\n", all - shown);
}

static void write_counters(const Page *page)
{
    const GArray *counters = page->comparison->counters;
    g_autoptr(Grid) grid = NULL;
    for (guint i = 0; i < counters->len; i++) {
        const CounterChange *row = &g_array_index(counters, CounterChange, i);
        bool both = row->in_base && row->in_new;
        const Cell cells[] = {
            {"Base", row->in_base ? words("%.1f", row->change.base.value) : words("-")},
            {"New", row->in_new ? words("%.1f", row->change.new.value) : words("-")},
            {"Percent", both ? growth(row->change) : words("-")},
            {"Margin", both ? growth_margin(row->change) : words("-")},
            {0},
        };
        g_autoptr(GString) text = g_string_new(NULL);
        g_string_printf(text, "%s%s%s", row->name, *row->name ? ": " : "", row->event);
        if (row->core)
            g_string_append_printf(text, " on core %u", row->core);
        if (row->doubt)
            g_string_append_printf(text, " (%s)", row->doubt);
        add_row(page, &grid, cells, "Counter run", text->str);
    }
    end_table(page, grid);
}

static bool write_page(const Page *page)
{
    write_head(page);
    write_verdicts(page);
    write_functions(page);
    write_counters(page);
    return true;
}

bool diff_write_text(const DiffReport *report, FILE *out, G_GNUC_UNUSED GError **error)
{
    fputs("Comparison, with 95% confidence intervals\n", out);
    return write_page(&(Page){report, report->comparison, out, false});
}

bool diff_write_markdown(const DiffReport *report, FILE *out, G_GNUC_UNUSED GError **error)
{
    fputs("### Comparison, with 95% confidence intervals\n\n", out);
    return write_page(&(Page){report, report->comparison, out, true});
}

void diff_write_verdicts(const DiffReport *report, FILE *out)
{
    write_verdicts(&(Page){report, report->comparison, out, false});
}
