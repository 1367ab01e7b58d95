#include "cli/command.h"
#include "input/load.h"
#include "profile/fprof.h"

static bool record(const char *from, char **elfs, const char *output, GError **error)
{
    if (!from || !elfs || !output)
        return fail(error, "--from, --elf and -o are all needed; see 'firmprof record --help'");
    g_autoptr(Modules) modules = modules_open(elfs, error);
    if (!modules)
        return false;
    g_autoptr(Profile) profile = profile_new();
    g_autoptr(FprofWriter) writer = fprof_writer_open(profile, output, false, error);
    return writer && profile_load_into(profile, from, modules, LOAD_TIMELINE, error) &&
           fprof_writer_finish(writer, error);
}

static ExitStatus run(GOptionContext *options, char **argv, GError **error)
{
    g_autofree char *from = NULL, *output = NULL;
    g_auto(GStrv) elfs = NULL;
    const GOptionEntry entries[] = {
        {"from", 0, 0, G_OPTION_ARG_FILENAME, &from, "Read a saved stream", "FILE"},
        {"elf", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &elfs, "The firmware", "ELF"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "The recording", "OUT.fprof"},
        {0},
    };
    g_option_context_add_main_entries(options, entries, NULL);
    g_auto(GStrv) arguments = command_parse(options, argv, 0, 0, error);
    return arguments && record(from, elfs, output, error) ? EXIT_OK : EXIT_BAD_INPUT;
}

const Command command_record = {"record", "", "Record a profile",
                                "firmprof record --from firmprof.raw --elf app.elf -o app.fprof",
                                run};
