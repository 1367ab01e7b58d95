#include "cli/view_options.h"

#include "base/contents.h"
#include "profile/nest.h"

void view_options_add(GOptionContext *options, ViewOptions *shared)
{
    Selection *selection = &shared->selection;
    const GOptionEntry entries[] = {
        {"elf", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &shared->modules,
         "Names for addresses: an ELF, or a linker map and then its .a and .o files; repeats",
         "FILE[@ADDRESS]"},
        {"task", 0, 0, G_OPTION_ARG_STRING, &selection->task, "Only this task", "NAME|ADDRESS"},
        {"core", 0, 0, G_OPTION_ARG_STRING, &selection->core, "Only this core", "N"},
        {"focus", 0, 0, G_OPTION_ARG_STRING, &selection->focus,
         "Only stacks that hold this function; * and ? are wildcards", "FUNCTION"},
        {"metric", 0, 0, G_OPTION_ARG_STRING, &selection->metric,
         "Weigh by time (the default), samples, cycles, instructions or the sampled event", "NAME"},
        {"nest-handlers", 0, 0, G_OPTION_ARG_NONE, &shared->nest_handlers,
         "Put each handler on top of the stack that it interrupted, which --gdb records", NULL},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &shared->output,
         "Write to FILE instead of standard output", "FILE"},
        {0},
    };
    g_option_context_add_main_entries(options, entries, NULL);
}

void view_options_add_source(GOptionContext *options, ViewOptions *shared)
{
    const GOptionEntry entries[] = {
        {"source-map", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &shared->source_maps,
         "Sources that were built under OLD are now under NEW; repeats", "OLD=NEW"},
        {"no-source", 0, 0, G_OPTION_ARG_NONE, &shared->no_source, "Leave source text out", NULL},
        {0},
    };
    g_option_context_add_main_entries(options, entries, NULL);
}

bool view_options_sources(const ViewOptions *shared, const char *input, SourceFiles **sources,
                          GError **error)
{
    *sources = shared->no_source ? NULL : source_files_new(shared->source_maps, input, error);
    return shared->no_source || *sources;
}

void view_options_clear(ViewOptions *shared)
{
    g_strfreev(shared->source_maps);
    g_strfreev(shared->modules);
    g_free(shared->selection.task);
    g_free(shared->selection.core);
    g_free(shared->selection.focus);
    g_free(shared->selection.metric);
    g_free(shared->output);
}

bool view_options_check_output(const ViewOptions *shared, const char *input, GError **error)
{
    bool overwrites = contents_same_file(shared->output, input);
    for (char **module = shared->modules; module && *module; module++)
        overwrites |= contents_same_file(shared->output, *module);
    return !overwrites ||
           fail(error, "-o would overwrite the input %s; name another file", shared->output);
}

Profile *view_options_load(const ViewOptions *shared, const char *input, unsigned flags,
                           GError **error)
{
    if (!view_options_check_output(shared, input, error))
        return NULL;
    g_autoptr(Modules) modules = modules_open(shared->modules, error);
    Profile *profile = modules ? profile_load(input, modules, flags, error) : NULL;
    if (profile && shared->nest_handlers)
        profile_nest_handlers(profile);
    return profile;
}

const char *view_options_title(Profile *profile, const char *input)
{
    g_autofree char *name = g_path_get_basename(input);
    return profile_string(profile, g_str_equal(input, "-") ? "standard input" : name);
}
