#include "base/output.h"
#include "cli/command.h"
#include "cli/view_options.h"
#include "diff/formats/formats.h"

typedef struct {
    ViewOptions shared;
    char **modules[SIDE_COUNT];
    char *format, *increase, *drift;
    char **budgets;
    int limit;
} DiffOptions;

static void clear_options(DiffOptions *chosen)
{
    view_options_clear(&chosen->shared);
    g_strfreev(chosen->modules[SIDE_BASE]);
    g_strfreev(chosen->modules[SIDE_NEW]);
    g_strfreev(chosen->budgets);
    g_free(chosen->format);
    g_free(chosen->increase);
    g_free(chosen->drift);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DiffOptions, clear_options)

static void add_options(GOptionContext *options, DiffOptions *chosen)
{
    const GOptionEntry entries[] = {
        {"format", 'f', 0, G_OPTION_ARG_STRING, &chosen->format, "text, markdown, json, svg",
         "FORMAT"},
        {"max-increase", 0, 0, G_OPTION_ARG_STRING, &chosen->increase,
         "Exit with 1 unless the whole is shown to grow by no more", "PERCENT%"},
        {"budget", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &chosen->budgets,
         "The same for one function: 250us, a share of 20%, +5% or 900cycles; repeats",
         "FUNCTION=LIMIT"},
        {"drift", 0, 0, G_OPTION_ARG_STRING, &chosen->drift,
         "The standard deviation between runs of one build, if you know it", "PERCENT%"},
        {"base-elf", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &chosen->modules[SIDE_BASE],
         "As --elf, for BASE alone; of just two --elf, the first is BASE's", "FILE[@ADDRESS]"},
        {"new-elf", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &chosen->modules[SIDE_NEW],
         "As --elf, for NEW alone", "FILE[@ADDRESS]"},
        {"limit", 'n', 0, G_OPTION_ARG_INT, &chosen->limit, "Rows in a table (20); 0 for all", "N"},
        {0},
    };
    g_option_context_add_main_entries(options, entries, NULL);
    view_options_add(options, &chosen->shared);
}

static DiffWriter *find_writer(const char *format, GError **error)
{
    static const struct {
        const char *name;
        DiffWriter *write;
    } writers[] = {{"text", diff_write_text},
                   {"markdown", diff_write_markdown},
                   {"json", diff_write_json},
                   {"svg", diff_write_svg}};
    for (size_t i = 0; i < G_N_ELEMENTS(writers); i++)
        if (!format || !g_ascii_strcasecmp(format, writers[i].name))
            return writers[i].write;
    fail(error, "'%s' is not a format; choose from text, markdown, json, svg", format);
    return NULL;
}

static bool is_linked_elf(const char *path)
{
    g_autoptr(Image) image = image_open(path, NULL);
    return image && !image->relocatable;
}

static char **modules_of(const DiffOptions *chosen, Side side)
{
    char **shared = chosen->shared.modules;
    g_autoptr(GStrvBuilder) modules = g_strv_builder_new();
    if (chosen->modules[side])
        g_strv_builder_addv(modules, (const char **)chosen->modules[side]);
    if (shared && !chosen->modules[SIDE_BASE] && !chosen->modules[SIDE_NEW] &&
        g_strv_length(shared) == SIDE_COUNT && is_linked_elf(shared[0]) && is_linked_elf(shared[1]))
        g_strv_builder_add(modules, shared[side]);
    else if (shared)
        g_strv_builder_addv(modules, (const char **)shared);
    return g_strv_builder_end(modules);
}

static bool load_side(GPtrArray *runs, const DiffOptions *chosen, Side side, char **inputs,
                      guint count, GError **error)
{
    g_auto(GStrv) paths = modules_of(chosen, side);
    ViewOptions options = {.modules = paths, .output = chosen->shared.output};
    g_autoptr(Modules) modules = modules_open(paths, error);
    for (guint i = 0; modules && i < count; i++) {
        Profile *profile = view_options_check_output(&options, inputs[i], error)
                               ? profile_load(inputs[i], modules, LOAD_TIMELINE, error)
                               : NULL;
        DiffRun *run =
            profile ? diff_run_new(profile, inputs[i], &chosen->shared.selection, error) : NULL;
        if (!run)
            return false;
        g_ptr_array_add(runs, run);
    }
    return modules;
}

static Comparison *compare(char **inputs, const DiffOptions *chosen, GError **error)
{
    guint count = g_strv_length(inputs), base_count = 1;
    while (count > 2 && base_count < count && !g_str_equal(inputs[base_count], "vs"))
        base_count++;
    guint first_new = base_count + (count > 2);
    if (first_new >= count) {
        fail(error, "put the word 'vs' between the runs of BASE and those of NEW");
        return NULL;
    }
    double drift = 0;
    g_autoptr(GPtrArray) runs = g_ptr_array_new_with_free_func((GDestroyNotify)diff_run_free);
    if ((chosen->drift && !rules_parse_percentage("--drift", chosen->drift, &drift, error)) ||
        !load_side(runs, chosen, SIDE_BASE, inputs, base_count, error) ||
        !load_side(runs, chosen, SIDE_NEW, inputs + first_new, count - first_new, error))
        return NULL;
    return comparison_new(runs, base_count, drift, error);
}

static ExitStatus run(GOptionContext *options, char **argv, GError **error)
{
    g_auto(DiffOptions) chosen = {.limit = 20};
    add_options(options, &chosen);
    g_auto(GStrv) inputs = command_parse(options, argv, 2, UINT_MAX, error);
    DiffWriter *write = inputs ? find_writer(chosen.format, error) : NULL;
    if (!write || (chosen.limit < 0 && !fail(error, "--limit cannot be negative")))
        return EXIT_BAD_INPUT;
    g_autoptr(GArray) rules = rules_parse(chosen.increase, chosen.budgets, error);
    g_autoptr(Comparison) comparison = rules ? compare(inputs, &chosen, error) : NULL;
    g_autoptr(GArray) gates = comparison ? gates_judge(comparison, rules, error) : NULL;
    g_autoptr(Output) output = gates ? output_open(chosen.shared.output, error) : NULL;
    DiffReport report = {comparison, gates, (unsigned)chosen.limit};
    if (!output || !write(&report, output->file, error) || !output_commit(output, error))
        return EXIT_BAD_INPUT;

    if (gates_verdict(gates) <= VERDICT_PASS)
        return EXIT_OK;
    /* A CI log must say why, wherever the report went. */
    if (write != diff_write_text || output->file != stdout)
        diff_write_verdicts(&report, stderr);
    return EXIT_GATE_FAILED;
}

const Command command_diff = {"diff", "BASE NEW, or BASE... vs NEW...",
                              "Compare two builds, and fail if the new one is slower",
                              "firmprof diff base.fprof new.fprof --max-increase 5%", run};
