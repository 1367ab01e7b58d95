#include "output/report/sections.h"
#include "output/trust.h"

guint report_rows(const Report *report, guint count)
{
    return report->options->limit ? MIN(count, (guint)report->options->limit) : count;
}

void report_table(const Report *report, const char *title, const Grid *grid, guint left_out)
{
    fprintf(report->out, "\n%s\n", title);
    grid_print(grid, report->out, terminal_width(report->out));
    if (left_out)
        fprintf(report->out, "  and %u more; --limit 0 shows all\n", left_out);
}

void report_share(const Report *report, Grid *grid, const char *title, const Cost *cost)
{
    const View *view = report->view;
    if (report->options->counts) {
        grid_cell(grid, title,
                  words_count(view->metric == METRIC_TIME ? cost->count : view_value(view, cost)));
        return;
    }
    grid_cell(grid, title, words_share(cost_share(cost, &view->total, view->metric)));
    if (!report->options->percent)
        grid_cell(grid, "",
                  cost->count ? words_margin(cost_margin(cost, &view->total, view->metric))
                              : (Words){""});
}

void report_amount(const Report *report, Grid *grid, const Cost *cost)
{
    const View *view = report->view;
    if (report->options->counts || report->options->percent)
        return;
    const char *title = view_is_in_time(view) ? "time" : metric_unit(view->profile, view->metric);
    grid_cell(grid, title, words_amount(view, (double)view_value(view, cost)));
}

const char *report_name(Report *report, FunctionId id)
{
    return id ? view_function_name(report->view, id) : "[unknown caller]";
}

/* The place of `word` in `words`, or -1. */
static int choose(const char *option, const char *word, const char *const *words, GError **error)
{
    for (int i = 0; words[i]; i++)
        if (g_str_equal(word, words[i]))
            return i;
    g_autofree char *choices = g_strjoinv(", ", (char **)words);
    fail(error, "%s cannot be '%s'; choose from %s", option, word, choices);
    return -1;
}

static bool require_calls(const Report *report, GError **error)
{
    return report->has_calls || fail(error, "this profile has no call counts; they come from code "
                                            "compiled with -pg or -finstrument-functions");
}

static bool require_libraries(const Profile *profile, GError **error)
{
    for (uint32_t id = 1; id < profile->routines.count; id++)
        if (profile_routine(profile, id)->library)
            return true;
    return fail(error, "no function in this profile is known to be from a library; only a linker "
                       "map tells, so link with -Wl,-Map=app.map and add '--elf app.map' wherever "
                       "you name the ELF");
}

static bool read_sorts(Report *report, GError **error)
{
    static const char *const names[] = {"time", "total", "calls", "name", "self", NULL};
    static const SortKey keys[] = {SORT_SELF, SORT_TOTAL, SORT_CALLS, SORT_NAME, SORT_SELF};
    char **sorts = report->options->sorts;
    g_autofree char *joined = sorts ? g_strjoinv(",", sorts) : NULL;
    g_auto(GStrv) words = g_strsplit(joined && *joined ? joined : "time", ",", -1);
    for (char **word = words; *word; word++) {
        int choice = choose("--sort", g_strstrip(*word), names, error);
        if (choice < 0 || (keys[choice] == SORT_CALLS && !require_calls(report, error)) ||
            (keys[choice] == SORT_TOTAL && !view_require_stacks(report->view, error)))
            return false;
        g_array_append_val(report->sorts, keys[choice]);
    }
    return true;
}

static bool read_options(Report *report, GError **error)
{
    static const char *const groups[] = {
        [GROUP_OBJECT] = "object", [GROUP_LIBRARY] = "library", [GROUP_FILE] = "file", NULL};
    const ReportOptions *options = report->options;
    if (options->limit < 0)
        return fail(error, "--limit takes a number of rows, or 0 for all");
    if (options->min_percent != AUTOMATIC_PERCENT &&
        !(options->min_percent >= 0 && options->min_percent <= 100))
        return fail(error, "--min-percent takes a number from 0 to 100");
    if (options->counts && options->percent)
        return fail(error, "give --counts or --percent, not both");
    int group = options->group ? choose("--group", options->group, groups, error) : 0;
    report->grouped = options->group != NULL;
    report->grouping = (Grouping)MAX(group, 0);
    if (group == GROUP_LIBRARY && !require_libraries(report->view->profile, error))
        return false;
    return group >= 0 && read_sorts(report, error);
}

static bool has_lines(const Profile *profile)
{
    for (PositionId id = 1; id < profile->positions.count; id++)
        if (profile_position(profile, id)->line)
            return true;
    return false;
}

static bool available(const Report *report, ReportSection section, GError **error)
{
    const View *view = report->view;
    const Profile *profile = view->profile;
    switch (section) {
    case SECTION_SPLIT:
        return view_require_samples(view, error) &&
               (view->several_cores || view->has_tasks || view->has_interrupts ||
                fail(error, "this profile has one core, and no tasks or interrupts to split by"));
    case SECTION_FUNCTIONS:
        return report->has_calls || view_require_samples(view, error);
    case SECTION_TREE:
        return view_require_stacks(view, error);
    case SECTION_LINES:
        return view_require_samples(view, error) &&
               (has_lines(profile) ||
                fail(error, "this profile has no source lines; they need an ELF built with -g"));
    case SECTION_CALLERS:
        return report->has_calls || profile->edges.count > 1 || view_require_stacks(view, error);
    default:
        return profile->counter_runs.count > 1 ||
               fail(error, "this profile has no counter results; they come from firmprof_measure");
    }
}

static bool write_sections(Report *report, GError **error)
{
    static void (*const writers[SECTION_COUNT])(Report *) = {report_split,   report_function_tables,
                                                             report_tree,    report_lines,
                                                             report_callers, report_counters};
    const View *view = report->view;
    bool chosen = false;
    for (ReportSection section = 0; section < SECTION_COUNT; section++) {
        chosen |= report->options->sections[section];
        if (report->options->sections[section] && !available(report, section, error))
            return false;
    }
    if (view->filtered && !report->has_calls && !view_require_samples(view, error))
        return false;

    trust_print(view, report->options->title, report->out);
    /* Beside a call tree, callers and callees add something only with their counts. */
    bool callers = report->has_calls || !view->walked.count;
    for (ReportSection section = 0; section < SECTION_COUNT; section++)
        if (chosen ? report->options->sections[section]
                   : available(report, section, NULL) && (section != SECTION_CALLERS || callers))
            writers[section](report);
    return true;
}

static bool write_edges(Report *report, GError **error)
{
    if (report->view->profile->edges.count == 1 && !view_require_stacks(report->view, error))
        return false;
    report_edges(report);
    return true;
}

bool report_write(View *view, const ReportOptions *options, FILE *out, GError **error)
{
    g_autoptr(GArray) sorts = g_array_new(FALSE, FALSE, sizeof(SortKey));
    Report report = {view, options, out, sorts, .has_calls = view->profile->arcs.count > 1};
    bool written = read_options(&report, error) &&
                   (options->edges ? write_edges(&report, error) : write_sections(&report, error));
    g_clear_pointer(&report.functions, g_array_unref);
    return written;
}
