/* The flags and results of PX4's poor-mans-profiler.sh, as a front on `record` and `export`. */
#include <glib/gstdio.h>
#include <unistd.h>

#include "base/browser.h"
#include "cli/command.h"
#include "cli/recording_options.h"
#include "cli/view_options.h"
#include "output/exporter.h"
#include "profile/totals.h"

#define TOP_CONSUMERS 300
#define HIGHEST_RATE 1000.0

typedef struct {
    char *elf, *task, *device;
    gint64 samples;
    double sleep;
    gboolean append;
    ExportOptions flame;
    char *recording, *log, *folded, *svg;
} Pmp;

static void pmp_clear(Pmp *pmp)
{
    char *texts[] = {pmp->elf, pmp->task,   pmp->device, pmp->recording,
                     pmp->log, pmp->folded, pmp->svg};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pmp, pmp_clear)

/* Anyone can put a link under these names, to have another file overwritten. */
static bool name_file(char **path, const char *name, GError **error)
{
    *path = g_build_filename(g_get_tmp_dir(), name, NULL);
    GStatBuf status;
    return g_lstat(*path, &status) || status.st_uid == geteuid() ||
           fail(error, "%s is another user's; set TMPDIR to a folder of your own", *path);
}

static bool check(Pmp *pmp, GError **error)
{
    if (pmp->samples < 0)
        return fail(error,
                    "--nsamples takes a positive number, or 0 to show the last samples again");
    if (!(pmp->sleep >= 0 && pmp->sleep <= 1000))
        return fail(error, "--sleeptime takes from 0 to 1000 seconds");
    return name_file(&pmp->recording, "pmpn-samples.fprof", error) &&
           name_file(&pmp->log, "pmpn-stacks.log", error) &&
           name_file(&pmp->folded, "pmpn-folded.txt", error) &&
           name_file(&pmp->svg, "pmpn-flamegraph.svg", error);
}

static bool record(const Pmp *pmp, GError **error)
{
    char rate[G_ASCII_DTOSTR_BUF_SIZE];
    g_autoptr(GHashTable) settings = settings_new();
    settings_set(settings, "gdb", pmp->device ? pmp->device : "");
    settings_set(settings, "rate",
                 g_ascii_dtostr(rate, sizeof rate, 1 / MAX(pmp->sleep, 1 / HIGHEST_RATE)));
    if (pmp->task && *pmp->task)
        settings_set(settings, "task", pmp->task);
    bool append = pmp->append && g_file_test(pmp->recording, G_FILE_TEST_EXISTS);
    if (pmp->append && !append && g_file_test(pmp->log, G_FILE_TEST_EXISTS))
        warn_user("%s stays as it is, and its samples are not counted with the new ones", pmp->log);
    return recording_run(&(RecordingPlan){settings, (char *[]){pmp->elf, NULL}, pmp->recording,
                                          append, .samples = pmp->samples},
                         error);
}

/* The script's own log serves too, if it is the newer. */
static const char *last_samples(const Pmp *pmp, GError **error)
{
    GStatBuf recording, log;
    bool has_recording = !g_stat(pmp->recording, &recording), has_log = !g_stat(pmp->log, &log);
    if (has_recording && (pmp->samples || !has_log || recording.st_mtime >= log.st_mtime))
        return pmp->recording;
    if (!has_log)
        fail(error, "there are no earlier samples in %s; take some, as with --nsamples=10000",
             g_get_tmp_dir());
    return has_log ? pmp->log : NULL;
}

static int by_self(const void *a, const void *b)
{
    const FunctionTotal *left = a, *right = b;
    return (left->self.count < right->self.count) - (left->self.count > right->self.count);
}

static void list_consumers(View *view)
{
    g_autoptr(GArray) totals = totals_by_function(view);
    g_array_sort(totals, by_self);
    fprintf(stderr, "Total stack frames: %" G_GUINT64_FORMAT "\nTop consumers:\n",
            view->total.count);
    for (guint i = 0; i < MIN(totals->len, TOP_CONSUMERS); i++) {
        const FunctionTotal *total = &g_array_index(totals, FunctionTotal, i);
        if (total->self.count)
            fprintf(stderr, "%5.1f%%   %s\n",
                    100 * (double)total->self.count / (double)view->total.count,
                    profile_function(view->profile, total->function)->name);
    }
}

static bool show(Pmp *pmp, GError **error)
{
    ViewOptions shown = {.selection.metric = "samples", .nest_handlers = true};
    const char *input = last_samples(pmp, error);
    g_autoptr(Profile) profile = input ? view_options_load(&shown, input, 0, error) : NULL;
    g_autoptr(View) view = profile ? view_new(profile, &shown.selection, error) : NULL;
    if (!view)
        return false;
    pmp->flame.title = view_options_title(profile, pmp->elf ? pmp->elf : input);
    if (!exporter_run(exporter_find("folded", NULL), view, &pmp->flame, pmp->folded, error) ||
        !exporter_run(exporter_find("svg", NULL), view, &pmp->flame, pmp->svg, error))
        return false;
    list_consumers(view);
    printf("Samples: %s\nFolded stacks: %s\nFlame graph: %s\n", input, pmp->folded, pmp->svg);
    g_autoptr(GError) cause = NULL;
    if (!browser_open(pmp->svg, &cause))
        warn_user("%s", cause->message);
    return true;
}

static ExitStatus run(GOptionContext *options, char **argv, GError **error)
{
    g_auto(Pmp) pmp = {.sleep = 0.1, .flame = {.width = 1900, .font_size = 10}};
    const GOptionEntry entries[] = {
        {"elf", 0, 0, G_OPTION_ARG_FILENAME, &pmp.elf, "The firmware that the target runs", "ELF"},
        {"nsamples", 0, 0, G_OPTION_ARG_INT64, &pmp.samples,
         "How many to take; 0 (the default) shows the last ones again", "N"},
        {"sleeptime", 0, 0, G_OPTION_ARG_DOUBLE, &pmp.sleep, "Between samples, on average (0.1)",
         "SECONDS"},
        {"taskname", 0, 0, G_OPTION_ARG_STRING, &pmp.task,
         "Sample this task, whether it runs or waits", "NAME|ADDRESS"},
        {"append", 0, 0, G_OPTION_ARG_NONE, &pmp.append, "Keep the earlier samples", NULL},
        {"fgfontsize", 0, 0, G_OPTION_ARG_INT, &pmp.flame.font_size, "In the flame graph (10)",
         "PIXELS"},
        {"fgwidth", 0, 0, G_OPTION_ARG_INT, &pmp.flame.width, "Of the flame graph (1900)",
         "PIXELS"},
        {"gdbdev", 0, 0, G_OPTION_ARG_FILENAME, &pmp.device,
         "The probe, if not the Black Magic Probe that is plugged in", "DEV|HOST:PORT"},
        {0},
    };
    g_option_context_add_main_entries(options, entries, NULL);
    g_auto(GStrv) arguments = command_parse(options, argv, 0, 0, error);
    return arguments && check(&pmp, error) && (!pmp.samples || record(&pmp, error)) &&
                   show(&pmp, error)
               ? EXIT_OK
               : EXIT_BAD_INPUT;
}

const Command command_pmp = {"pmp", "", "Profile through a probe, with the flags of PX4's script",
                             "firmprof pmp --elf=app.elf --nsamples=10000 --sleeptime=0.01", run};
