#include "cli/command.h"
#include "cli/view_options.h"
#include "output/exporter.h"

static ExitStatus run(GOptionContext *options, char **argv, GError **error)
{
    g_auto(ViewOptions) shared = {0};
    g_autofree char *format = NULL;
    g_autofree char *title = NULL;
    g_autofree char *formats = exporter_names();
    ExportOptions export = {0};
    const GOptionEntry entries[] = {
        {"format", 'f', 0, G_OPTION_ARG_STRING, &format, formats, "FORMAT"},
        {"title", 0, 0, G_OPTION_ARG_STRING, &title, "A title in place of the input's name",
         "TEXT"},
        {"width", 0, 0, G_OPTION_ARG_INT, &export.width, "Of the SVG (1200)", "PIXELS"},
        {"font-size", 0, 0, G_OPTION_ARG_INT, &export.font_size, "In the SVG (12)", "PIXELS"},
        {0},
    };
    g_option_context_add_main_entries(options, entries, NULL);
    view_options_add(options, &shared);
    view_options_add_source(options, &shared);
    g_auto(GStrv) arguments = command_parse(options, argv, 1, 1, error);
    const Exporter *exporter = arguments ? exporter_find(format, error) : NULL;
    g_autoptr(SourceFiles) sources = NULL;
    if (!exporter || !view_options_sources(&shared, arguments[0], &sources, error))
        return EXIT_BAD_INPUT;
    export.sources = sources;

    unsigned flags = exporter->needs_timeline ? LOAD_TIMELINE : 0;
    g_autoptr(Profile) profile = view_options_load(&shared, arguments[0], flags, error);
    g_autoptr(View) view = profile ? view_new(profile, &shared.selection, error) : NULL;
    if (!view)
        return EXIT_BAD_INPUT;
    export.title =
        title ? profile_string(profile, title) : view_options_title(profile, arguments[0]);
    return exporter_run(exporter, view, &export, shared.output, error) ? EXIT_OK : EXIT_BAD_INPUT;
}

const Command command_export = {"export", "INPUT --format FORMAT",
                                "Write a web page, a flame graph or a file for another viewer",
                                "firmprof export run.fprof --format svg -o flame.svg", run};
