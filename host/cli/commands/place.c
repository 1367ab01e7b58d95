#include "base/output.h"
#include "cli/command.h"
#include "cli/profiled.h"
#include "cli/view_options.h"
#include "place/plan.h"
#include "table/table.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Map, map_free)

typedef struct {
    ViewOptions shared;
    char *budget, *format;
    char **excluded, **after_copy;
} PlaceOptions;

static void clear_options(PlaceOptions *chosen)
{
    view_options_clear(&chosen->shared);
    g_free(chosen->budget);
    g_free(chosen->format);
    g_strfreev(chosen->excluded);
    g_strfreev(chosen->after_copy);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PlaceOptions, clear_options)

static bool parse_budget(const char *text, uint64_t *bytes, GError **error)
{
    g_auto(GStrv) parts = g_regex_split_simple("^(0x[0-9a-f]{1,8}|[0-9]{1,9}) *(?:([km])i?)?b?$",
                                               text ? text : "", G_REGEX_CASELESS, 0);
    if (g_strv_length(parts) > 1) {
        int unit = parts[2] ? g_ascii_tolower(*parts[2]) : 0;
        *bytes = g_ascii_strtoull(parts[1], NULL, strpbrk(parts[1], "xX") ? 16 : 10)
                 << (unit == 'k'   ? 10
                     : unit == 'm' ? 20
                                   : 0);
    }
    return (*bytes && *bytes <= UINT32_MAX) ||
           fail(error, "--budget needs the bytes of fast RAM to fill, such as 16384 or 16K");
}

/* A profile with an identity came from an image that holds the library, which a ROM does not. */
static Image *open_firmware(const Profile *profile, char **paths, GError **mismatch)
{
    for (; *paths; paths++) {
        g_autoptr(Image) image = profiled_open(*paths);
        TableBlock block;
        if (image && !image->relocatable &&
            (!profile->facts.identity || table_block_read(image, &block, NULL)) &&
            profiled_check(profile, image, *mismatch ? NULL : mismatch))
            return g_steal_pointer(&image);
        if (*mismatch)
            return NULL;
    }
    return NULL;
}

static Image *find_firmware(const Profile *profile, char **elves, const char *input, GError **error)
{
    g_autoptr(GError) mismatch = NULL;
    Image *image = elves ? open_firmware(profile, elves, &mismatch) : NULL;
    g_autoptr(GHashTable) tried = g_hash_table_new(NULL, NULL);
    for (RoutineId id = 1; !image && !mismatch && id < profile->routines.count; id++) {
        const char *module = profile_routine(profile, id)->module;
        g_auto(GStrv) paths = profiled_paths(NULL, module, input);
        if (g_hash_table_add(tried, (char *)module))
            image = open_firmware(profile, paths, &mismatch);
    }
    if (!image)
        fail(error, "%s",
             mismatch ? mismatch->message
                      : "the firmware's ELF is needed for its code; name it with --elf");
    return image;
}

static Map *open_map(const char *path, const Image *image)
{
    g_autoptr(GMappedFile) file =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? g_mapped_file_new(path, FALSE, NULL) : NULL;
    g_autoptr(Lines) lines =
        file ? lines_decode(g_mapped_file_get_contents(file), g_mapped_file_get_length(file))
             : NULL;
    g_autoptr(Map) map = lines ? map_parse(lines) : NULL;
    return map && map_describes(map, image) ? g_steal_pointer(&map) : NULL;
}

/* One that was given, or else one beside the ELF. */
static Map *find_map(const ViewOptions *shared, const Image *image, GError **error)
{
    Map *map = NULL;
    for (char **elves = shared->modules; !map && elves && *elves; elves++)
        map = open_map(*elves, image);
    g_autofree char *folder = g_path_get_dirname(image->path);
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    for (const char *name; !map && files && (name = g_dir_read_name(files));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        map = g_str_has_suffix(name, ".map") ? open_map(path, image) : NULL;
        if (map && !view_options_check_output(shared, path, error)) {
            map_free(map);
            return NULL;
        }
    }
    return map;
}

static const Fragment *find_fragment(const char *format, const Image *image, GError **error)
{
    if (!format)
        return image_section_named(image, ".iram0.text") &&
                       image_section_named(image, ".flash.text")
                   ? &fragment_esp_idf
                   : &fragment_ld;
    const Fragment *const fragments[] = {&fragment_ld, &fragment_esp_idf};
    for (size_t i = 0; i < G_N_ELEMENTS(fragments); i++)
        if (!g_ascii_strcasecmp(format, fragments[i]->name))
            return fragments[i];
    fail(error, "'%s' is not a format; choose from ld, esp-idf", format);
    return NULL;
}

static bool write_plan(const Plan *plan, const char *path, GError **error)
{
    if (!plan->work.count)
        return fail(error, "every sample is of idle time or of the profiler; record under load");
    if (!plan->covered.count) {
        plan_describe(plan, "", stderr);
        return fail(error, "nothing can move; the list above says why");
    }
    g_autoptr(Output) output = output_open(path, error);
    if (!output)
        return false;
    plan->request.fragment->write(plan, output->file);
    if (!output_commit(output, error))
        return false;
    if (output->file != stdout)
        plan_describe(plan, "", stdout);
    return true;
}

static bool place(const PlaceOptions *chosen, const char *input, GError **error)
{
    const ViewOptions *shared = &chosen->shared;
    PlaceRequest request = {.excluded = chosen->excluded, .after_copy = chosen->after_copy};
    if (!parse_budget(chosen->budget, &request.budget, error))
        return false;
    g_autoptr(Profile) profile = view_options_load(shared, input, 0, error);
    g_autoptr(View) view = profile ? view_new(profile, &shared->selection, error) : NULL;
    if (!view || !view_require_samples(view, error))
        return false;
    g_autoptr(Image) image = find_firmware(profile, shared->modules, input, error);
    if (!image || !view_options_check_output(shared, image->path, error) ||
        !(request.fragment = find_fragment(chosen->format, image, error)))
        return false;
    g_autoptr(Map) map = find_map(shared, image, error);
    if (*error)
        return false;
    if (!map && request.fragment->needs_map)
        return fail(error, "this fragment names archives, which only the linker's map has; put the "
                           "map of the same link beside the ELF");
    request.view = view;
    request.image = image;
    request.map = map;
    g_autoptr(Plan) plan = plan_new(&request);
    return write_plan(plan, shared->output, error);
}

static ExitStatus run(GOptionContext *options, char **argv, GError **error)
{
    g_auto(PlaceOptions) chosen = {0};
    const GOptionEntry entries[] = {
        {"budget", 0, 0, G_OPTION_ARG_STRING, &chosen.budget,
         "The fast RAM to fill, such as 16384 or 16K", "BYTES"},
        {"format", 'f', 0, G_OPTION_ARG_STRING, &chosen.format,
         "ld or esp-idf; by default, the one that suits the ELF", "FORMAT"},
        {"exclude", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &chosen.excluded,
         "Never move this function; * and ? are wildcards; repeats", "FUNCTION"},
        {"after-copy", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &chosen.after_copy,
         "Start-up calls this function only after filling the fast RAM, so it may move; repeats",
         "FUNCTION"},
        {0},
    };
    g_option_context_add_main_entries(options, entries, NULL);
    view_options_add(options, &chosen.shared);
    g_auto(GStrv) inputs = command_parse(options, argv, 1, 1, error);
    return inputs && place(&chosen, inputs[0], error) ? EXIT_OK : EXIT_BAD_INPUT;
}

const Command command_place = {"place", "INPUT --budget BYTES",
                               "Choose the functions to move into fast RAM, as a linker fragment",
                               "firmprof place run.fprof --budget 16K -o itcm.ld", run};
