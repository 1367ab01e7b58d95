#include "output/report/report.h"
#include "base/browser.h"
#include "base/output.h"
#include "cli/command.h"
#include "cli/view_options.h"
#include "output/exporter.h"

static void add_options(GOptionContext *options, ReportOptions *report)
{
    gboolean *sections = report->sections;
    const GOptionEntry entries[] = {
        {"functions", 0, 0, G_OPTION_ARG_NONE, &sections[SECTION_FUNCTIONS],
         "Show the table of functions; with no such option, all sections show", NULL},
        {"tree", 0, 0, G_OPTION_ARG_NONE, &sections[SECTION_TREE], "Show the call tree", NULL},
        {"lines", 0, 0, G_OPTION_ARG_NONE, &sections[SECTION_LINES], "Show hot source lines", NULL},
        {"callers", 0, 0, G_OPTION_ARG_NONE, &sections[SECTION_CALLERS],
         "Show each function's callers and callees", NULL},
        {"split", 0, 0, G_OPTION_ARG_NONE, &sections[SECTION_SPLIT],
         "Show time by core, task and interrupt", NULL},
        {"counters", 0, 0, G_OPTION_ARG_NONE, &sections[SECTION_COUNTERS],
         "Show the results of firmprof_measure", NULL},
        {"edges", 0, 0, G_OPTION_ARG_NONE, &report->edges,
         "Only list caller and callee pairs: captures, cycles, instructions", NULL},
        {"sort", 0, 0, G_OPTION_ARG_STRING_ARRAY, &report->sorts,
         "By time, total, calls or name; several keys give several tables", "KEY[,KEY]"},
        {"group", 0, 0, G_OPTION_ARG_STRING, &report->group,
         "Add functions up by object, library or file", "KIND"},
        {"objects", 0, 0, G_OPTION_ARG_NONE, &report->objects, "Name each function's object file",
         NULL},
        {"counts", 0, 0, G_OPTION_ARG_NONE, &report->counts, "Samples and calls as counts", NULL},
        {"percent", 0, 0, G_OPTION_ARG_NONE, &report->percent, "Samples and calls as percentages",
         NULL},
        {"limit", 'n', 0, G_OPTION_ARG_INT, &report->limit, "Rows in a table (30); 0 for all", "N"},
        {"min-percent", 0, 0, G_OPTION_ARG_DOUBLE, &report->min_percent,
         "The smallest branch of the call tree", "P"},
        {0},
    };
    g_option_context_add_main_entries(options, entries, NULL);
}

static bool show(const char *input, const ViewOptions *shared, ReportOptions report, GError **error)
{
    g_autoptr(Profile) profile = view_options_load(shared, input, 0, error);
    g_autoptr(View) view = profile ? view_new(profile, &shared->selection, error) : NULL;
    g_autoptr(Output) output = view ? output_open(shared->output, error) : NULL;
    if (!output)
        return false;
    report.title = view_options_title(profile, input);
    return report_write(view, &report, output->file, error) && output_commit(output, error);
}

/* Without -o the page goes into a private folder, where it stays for the browser to read. */
static bool open_page(const char *input, const ViewOptions *shared, GError **error)
{
    g_autoptr(SourceFiles) sources = NULL;
    if (!g_strcmp0(shared->output, "-"))
        return fail(error, "--open needs a file; name one with -o, or leave -o out");
    if (!view_options_sources(shared, input, &sources, error))
        return false;
    g_autoptr(Profile) profile = view_options_load(shared, input, LOAD_TIMELINE, error);
    g_autoptr(View) view = profile ? view_new(profile, &shared->selection, error) : NULL;
    g_autofree char *folder =
        view && !shared->output ? g_dir_make_tmp("firmprof-XXXXXX", error) : NULL;
    if (!view || (!shared->output && !folder))
        return false;
    g_autofree char *path =
        folder ? g_build_filename(folder, "report.html", NULL) : g_strdup(shared->output);
    ExportOptions page = {.title = view_options_title(profile, input), .sources = sources};
    if (!exporter_run(exporter_find("html", NULL), view, &page, path, error))
        return false;
    printf("%s\n", path);
    return browser_open(path, error);
}

static ExitStatus run(GOptionContext *options, char **argv, GError **error)
{
    g_auto(ViewOptions) shared = {0};
    ReportOptions report = REPORT_DEFAULTS;
    gboolean as_page = FALSE;
    const GOptionEntry entries[] = {
        {"open", 0, 0, G_OPTION_ARG_NONE, &as_page, "Show the report as a page in the browser",
         NULL},
        {0},
    };
    g_option_context_add_main_entries(options, entries, NULL);
    add_options(options, &report);
    view_options_add(options, &shared);
    view_options_add_source(options, &shared);
    g_auto(GStrv) arguments = command_parse(options, argv, 1, 1, error);
    bool shown = arguments && (as_page ? open_page(arguments[0], &shared, error)
                                       : show(arguments[0], &shared, report, error));
    g_strfreev(report.sorts);
    g_free(report.group);
    return shown ? EXIT_OK : EXIT_BAD_INPUT;
}

const Command command_report = {"report", "INPUT", "Print where the time went",
                                "firmprof report run.fprof --task control --sort time,total", run};
