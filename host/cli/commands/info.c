#include "cli/info/info.h"
#include "base/contents.h"
#include "base/output.h"
#include "cli/command.h"

static ExitStatus run(GOptionContext *options, char **argv, GError **error)
{
    g_auto(ViewOptions) shared = {0};
    gboolean json = FALSE;
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "One JSON object, for scripts", NULL},
        {0},
    };
    g_option_context_add_main_entries(options, entries, NULL);
    view_options_add(options, &shared);
    g_auto(GStrv) arguments = command_parse(options, argv, 1, 1, error);
    if (!arguments || !view_options_check_output(&shared, arguments[0], error))
        return EXIT_BAD_INPUT;
    g_autoptr(GMappedFile) file = contents_map(arguments[0], error);
    g_autoptr(Output) output = file ? output_open(shared.output, error) : NULL;
    if (!output)
        return EXIT_BAD_INPUT;

    InfoRequest request = {arguments[0], file, &shared, json};
    bool is_elf = g_mapped_file_get_length(file) >= SELFMAG &&
                  !memcmp(g_mapped_file_get_contents(file), ELFMAG, SELFMAG);
    bool shown = (is_elf ? info_image : info_capture)(&request, output->file, error);
    return shown && output_commit(output, error) ? EXIT_OK : EXIT_BAD_INPUT;
}

const Command command_info = {"info", "FILE", "Print the facts and faults of an ELF or a capture",
                              "firmprof info app.elf --json", run};
