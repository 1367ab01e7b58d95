#include "cli/command.h"

char **command_parse(GOptionContext *options, char **argv, unsigned least, unsigned most,
                     GError **error)
{
    g_auto(GStrv) arguments = NULL;
    const GOptionEntry rest[] = {
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &arguments, NULL, NULL},
        {0},
    };
    g_option_context_add_main_entries(options, rest, NULL);

    g_auto(GStrv) words = g_strdupv(argv);
    if (g_option_context_parse_strv(options, &words, error)) {
        unsigned count = arguments ? g_strv_length(arguments) : 0;
        if (count < least)
            fail(error, "an argument is missing");
        else if (count > most)
            fail(error, "unexpected argument '%s'", arguments[most]);
        else
            return arguments ? g_steal_pointer(&arguments) : g_new0(char *, 1);
    }
    g_autoptr(GError) cause = g_steal_pointer(error);
    fail(error, "%s; see '%s --help'", cause->message, g_get_prgname());
    return NULL;
}
