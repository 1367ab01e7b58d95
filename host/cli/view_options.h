/* The options that every command which shows a profile takes. */
#pragma once

#include "input/load.h"
#include "output/source_files.h"
#include "profile/view.h"

typedef struct {
    char **modules; /* --elf, in the order given */
    Selection selection;
    gboolean nest_handlers;
    char *output; /* -o; NULL for standard output */
    char **source_maps;
    gboolean no_source;
} ViewOptions;

/* Adds --elf, --task, --core, --focus, --metric, --nest-handlers and -o. Start from
 * `g_auto(ViewOptions) shared = {0}`. */
void view_options_add(GOptionContext *options, ViewOptions *shared);

/* Adds --source-map and --no-source, for a command that shows source text. */
void view_options_add_source(GOptionContext *options, ViewOptions *shared);

/* What those ask for: *sources is NULL under --no-source. */
bool view_options_sources(const ViewOptions *shared, const char *input, SourceFiles **sources,
                          GError **error);

void view_options_clear(ViewOptions *shared);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ViewOptions, view_options_clear)

/* Fails if -o names `input` or a module. */
bool view_options_check_output(const ViewOptions *shared, const char *input, GError **error);

/* That check, then loads `input` with those modules; `flags` are LoadFlags. Then call
 * view_new(profile, &shared->selection, error). */
Profile *view_options_load(const ViewOptions *shared, const char *input, unsigned flags,
                           GError **error);

/* What a view calls `input`. Owned by the profile. */
const char *view_options_title(Profile *profile, const char *input);
