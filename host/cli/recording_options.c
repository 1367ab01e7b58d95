#include "cli/recording_options.h"

#include <stdio.h>
#include <unistd.h>

#include "output/grid.h"

#define PROGRESS_US (G_TIME_SPAN_SECOND / 4)

/* Where an option is described, among all the sources that take it. */
static const SourceOption *find_option(const char *name)
{
    for (const Source *const *source = sources_all(); *source; source++)
        for (const SourceOption *option = (*source)->options; option->name; option++)
            if (option->help && g_str_equal(option->name, name))
                return option;
    return NULL;
}

static gboolean take_option(const char *flag, const char *value, void *settings, GError **error)
{
    const SourceOption *option = find_option(flag + strlen("--"));
    if (settings_text(settings, option->name))
        return fail(error, "%s is given twice", flag);
    settings_set(settings, option->name, value ? value : option->fallback ? option->fallback : "");
    return TRUE;
}

static void add_source_option(GOptionContext *options, const SourceOption *option)
{
    int flags = !option->argument  ? G_OPTION_FLAG_NO_ARG
                : option->fallback ? G_OPTION_FLAG_OPTIONAL_ARG
                                   : G_OPTION_FLAG_FILENAME;
    const GOptionEntry entries[] = {
        {option->name, 0, flags, G_OPTION_ARG_CALLBACK, (void *)take_option, option->help,
         option->argument},
        {0},
    };
    g_option_context_add_main_entries(options, entries, NULL);
}

void recording_options_add(GOptionContext *options, RecordingPlan *plan)
{
    recording_options_add_except(options, plan, "");
}

void recording_options_add_except(GOptionContext *options, RecordingPlan *plan, const char *own)
{
    plan->settings = settings_new();
    g_option_context_set_main_group(options,
                                    g_option_group_new(NULL, NULL, NULL, plan->settings, NULL));
    for (const Source *const *source = sources_all(); *source; source++)
        for (const SourceOption *option = (*source)->options; option->name; option++)
            if (find_option(option->name) == option && !g_str_equal(option->name, own))
                add_source_option(options, option);

    const GOptionEntry entries[] = {
        {"elf", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &plan->modules,
         "The firmware that the device runs; repeats, for a boot loader or ROM", "ELF"},
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &plan->output, "Write the recording here",
         "OUT.fprof"},
        {"append", 0, 0, G_OPTION_ARG_NONE, &plan->append, "Add to the recording that is there",
         NULL},
        {"duration", 0, 0, G_OPTION_ARG_DOUBLE, &plan->duration, "End after this long", "SECONDS"},
        {"samples", 0, 0, G_OPTION_ARG_INT64, &plan->samples, "End after this many samples", "N"},
        {0},
    };
    g_option_context_add_main_entries(options, entries, NULL);
}

void recording_options_clear(RecordingPlan *plan)
{
    g_clear_pointer(&plan->settings, g_hash_table_unref);
    g_strfreev(plan->modules);
    g_free(plan->output);
}

typedef struct {
    const Recording *recording;
    FILE *log;
    bool live_line, line_shown; /* the last line of the terminal shows the progress */
    int64_t due;
    char *told;
} Console;

static void erase_progress(Console *console)
{
    if (console->line_shown)
        fputs("\r\x1B[K", stderr);
    console->line_shown = false;
}

static void show_log(void *data, const char *line)
{
    Console *console = data;
    erase_progress(console);
    fprintf(console->log, "%s\n", line);
    fflush(console->log);
}

char *recording_counts(const Recording *recording)
{
    const Profile *profile = recording->capture.profile;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%s samples, %s lost",
                    words_count(profile->total.count - recording->earlier_samples).text,
                    words_count(profile->lost - recording->earlier_lost).text);
    if (profile->facts.damaged_packets)
        g_string_append_printf(text, ", %s damaged packets",
                               words_count(profile->facts.damaged_packets).text);
    if (profile->facts.resets)
        g_string_append_printf(text, ", %s resets", words_count(profile->facts.resets).text);
    return g_string_free(text, FALSE);
}

static void show_progress(Console *console)
{
    const Recording *recording = console->recording;
    const char *trouble = recording->capture.trouble;
    if (g_strcmp0(trouble, console->told) != 0) {
        erase_progress(console);
        if (trouble)
            warn_user("%s", trouble);
        g_free(console->told);
        console->told = g_strdup(trouble);
    }
    int64_t now = g_get_monotonic_time();
    if (!console->live_line || now < console->due)
        return;
    console->due = now + PROGRESS_US;
    g_autofree char *counts = recording_counts(recording);
    g_autofree char *line =
        g_strdup_printf("Recording for %" G_GINT64_FORMAT " s: %s. Ctrl-C ends it.",
                        (now - recording->began) / G_TIME_SPAN_SECOND, counts);
    fprintf(stderr, "\r%.*s\x1B[K", (int)terminal_width(stderr) - 1, line);
    console->line_shown = true;
}

bool recording_run(const RecordingPlan *plan, GError **error)
{
    g_autoptr(Recording) recording = recording_open(plan, error);
    if (!recording)
        return false;
    Console console = {recording, g_strcmp0(plan->output, "-") == 0 ? stderr : stdout,
                       isatty(STDERR_FILENO), .due = recording->began + PROGRESS_US};
    recording->capture.show_log = show_log;
    recording->capture.data = &console;
    while (recording_step(recording))
        show_progress(&console);
    erase_progress(&console);
    g_free(console.told);
    if (!recording_finish(recording, error))
        return false;
    g_autofree char *counts = recording_counts(recording);
    warn_user("%s %s", plan->append ? "added" : "recorded", counts);
    return true;
}
