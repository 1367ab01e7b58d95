#include <inttypes.h>

#include "output/trust.h"
#include "output/words.h"
#include "place/plan.h"
#include "table/isa/isa.h"
#include "table/table.h"

#define MOST_ROWS 20

typedef struct {
    const Plan *plan;
    const char *prefix;
    FILE *out;
} Page;

G_GNUC_PRINTF(2, 3) static void say(const Page *page, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *ascii = g_str_to_ascii(text, "C");
    g_autoptr(GString) line = g_string_new(page->prefix);
    g_string_append(line, ascii);
    g_string_replace(line, "*/", "* /", 0);
    fprintf(page->out, "%s\n", g_strchomp(line->str));
}

static Words share(const Plan *plan, const Cost *cost)
{
    return words_share(cost_share(cost, &plan->work, plan->request.view->metric));
}

static void list_units(const Page *page, bool moved, const char *title)
{
    const Plan *plan = page->plan;
    guint count = 0;
    Cost rest = {0};
    for (guint i = 0; i < plan->units->len; i++) {
        const Unit *unit = plan->units->pdata[i];
        if (moved != !unit->obstacle)
            continue;
        if (!count++) {
            say(page, " ");
            say(page, "%8s %7s  %s", "Share", "Bytes", title);
        }
        if (count > MOST_ROWS) {
            cost_add(&rest, &unit->cost);
            continue;
        }
        g_autofree char *others =
            unit->functions > 1
                ? g_strdup_printf(" (and %u more that can only move with it)", unit->functions - 1)
                : g_strdup("");
        say(page, "%8s %7s  %s%s%s%s", share(plan, &unit->cost).text,
            unit->bytes ? words_count(unit->bytes).text : "", unit->name, others, moved ? "" : ": ",
            moved ? "" : unit->obstacle);
    }
    if (count > MOST_ROWS)
        say(page, "%8s %7s  %u more", share(plan, &rest).text, "", count - MOST_ROWS);
}

void plan_describe(const Plan *plan, const char *prefix, FILE *out)
{
    const Page page = {plan, prefix, out};
    const View *view = plan->request.view;
    say(&page, "Covers %s +/-%.1f of the busy %s, in at most %" PRIu64 " of %" PRIu64 " bytes.",
        share(plan, &plan->covered).text,
        100 * cost_margin(&plan->covered, &plan->work, view->metric),
        view_is_in_time(view) ? "time" : metric_unit(view->profile, view->metric),
        plan->covered.count ? plan->bytes : 0, plan->request.budget);
    g_autoptr(GArray) lines = trust_lines(view);
    for (guint i = 0; i < lines->len; i++)
        if (!g_array_index(lines, TrustLine, i).label)
            say(&page, "Warning: %s", g_array_index(lines, TrustLine, i).text);
    if (!isa_of(table_cpu(plan->request.image)))
        say(&page, "Warning: this CPU's code is not decoded, so far calls are not counted, and "
                   "what start-up calls needs --exclude.");
    list_units(&page, true, "Moves");
    list_units(&page, false, "Stays");
}
