/* Each file NAME.c in cli/commands/ defines `const Command command_NAME`. */
#pragma once

#include "base/error.h"

typedef enum {
    EXIT_OK = 0,
    EXIT_GATE_FAILED = 1,
    EXIT_BAD_INPUT = 2,
} ExitStatus;

typedef struct {
    const char *name;
    const char *arguments; /* as the usage line shows them */
    const char *summary;   /* one line */
    const char *example;
    /* Adds its options to `options` and calls command_parse. Sets *error with EXIT_BAD_INPUT. */
    ExitStatus (*run)(GOptionContext *options, char **argv, GError **error);
} Command;

/* Parses argv and returns the arguments that are not options, of which there must be `least` to
 * `most`, or NULL. Free with g_strfreev. */
char **command_parse(GOptionContext *options, char **argv, unsigned least, unsigned most,
                     GError **error);
