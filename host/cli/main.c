#include <errno.h>
#include <locale.h>
#include <malloc.h>
#include <stdio.h>

#include "cli/command.h"

#define ENTRY(name) extern const Command command_##name;
#include "commands.inc"
#undef ENTRY

static const Command *const commands[] = {
#define ENTRY(name) &command_##name,
#include "commands.inc"
    NULL,
};

static void print_usage(FILE *out)
{
    fputs("Usage: firmprof COMMAND [OPTION...]\n\n"
          "A CPU profiler for microcontroller firmware.\n\nCommands:\n",
          out);
    for (const Command *const *command = commands; *command; command++)
        fprintf(out, "  %-10s %s\n", (*command)->name, (*command)->summary);
    fputs("\n'firmprof COMMAND --help' gives a command's options and an example.\n", out);
}

static ExitStatus run_command(const Command *command, char **argv, GError **error)
{
    g_autofree char *name = g_strconcat("firmprof ", command->name, NULL);
    g_autofree char *example = g_strconcat("Example:\n  ", command->example, "\n", NULL);
    g_set_prgname(name);

    g_autoptr(GOptionContext) options = g_option_context_new(command->arguments);
    g_option_context_set_summary(options, command->summary);
    g_option_context_set_description(options, example);
    return command->run(options, argv, error);
}

static ExitStatus dispatch(char **argv, GError **error)
{
    if (!argv[0]) {
        print_usage(stderr);
        return EXIT_BAD_INPUT;
    }
    if (g_str_equal(argv[0], "--help") || g_str_equal(argv[0], "-h")) {
        print_usage(stdout);
        return EXIT_OK;
    }
    if (g_str_equal(argv[0], "--version")) {
        puts("firmprof " FIRMPROF_VERSION);
        return EXIT_OK;
    }
    for (const Command *const *command = commands; *command; command++)
        if (g_str_equal(argv[0], (*command)->name))
            return run_command(*command, argv, error);
    fail(error, "'%s' is not a command; see 'firmprof --help'", argv[0]);
    return EXIT_BAD_INPUT;
}

int main(int argc, char **argv)
{
    (void)argc;
    /* Text is UTF-8 and numbers have a decimal point, whatever the user's locale. */
    setlocale(LC_CTYPE, "C.UTF-8");
    /* Growing tables then reuse each other's pages, where fresh ones would each cost a fault. */
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
    mallopt(M_TOP_PAD, 1 << 20);
    mallopt(M_TRIM_THRESHOLD, 8 << 20);

    g_autoptr(GError) error = NULL;
    ExitStatus status = dispatch(argv + 1, &error);
    if (!error && (fflush(stdout) || ferror(stdout)))
        fail(&error, "cannot write to standard output: %s", g_strerror(errno));
    if (error) {
        warn_user("%s", error->message);
        return EXIT_BAD_INPUT;
    }
    return (int)status;
}
