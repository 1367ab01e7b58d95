#include "cli/command.h"
#include "cli/recording_options.h"

static ExitStatus run(GOptionContext *options, char **argv, GError **error)
{
    g_auto(RecordingPlan) plan = {0};
    recording_options_add(options, &plan);
    g_auto(GStrv) arguments = command_parse(options, argv, 0, 0, error);
    if (arguments && !plan.output)
        fail(error, "-o is missing: name the recording, as in -o run.fprof");
    else if (arguments && recording_run(&plan, error))
        return EXIT_OK;
    return EXIT_BAD_INPUT;
}

const Command command_record = {
    "record", "", "Record a profile from a device, a probe or a file",
    "firmprof record --serial /dev/ttyUSB0 --elf app.elf --duration 10 -o run.fprof", run};
