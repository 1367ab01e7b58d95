#include <inttypes.h>
#include <jansson.h>

#include "base/contents.h"
#include "base/output.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/view_options.h"
#include "output/trust.h"
#include "table/table.h"

typedef struct {
    const char *path;
    GMappedFile *file;
    ViewOptions shared;
    gboolean json;
} Request;

static void put_count(json_t *object, const char *key, uint64_t count)
{
    json_object_set_new(object, key, json_integer((json_int_t)MIN(count, INT64_MAX)));
}

static void put_text(json_t *object, const char *key, const char *text)
{
    json_object_set_new(object, key, text ? json_string(text) : json_null());
}

static void put_identity(json_t *object, uint64_t identity)
{
    g_autofree char *text = identity ? g_strdup_printf("%016" PRIx64, identity) : NULL;
    put_text(object, "identity", text);
}

static void print_json(const json_t *object, FILE *out)
{
    json_dumpf(object, out, JSON_INDENT(2) | JSON_REAL_PRECISION(9));
    fputc('\n', out);
}

static json_t *describe_capture(View *view)
{
    Profile *profile = view->profile;
    const Facts *facts = &profile->facts;
    json_t *object =
        json_pack("{s:s, s:b, s:b, s:f, s:f, s:f}", "kind", "capture", "prepared",
                  !facts->unprepared, "truncated", facts->truncated, "rate", facts->rate,
                  "cpu_load", trust_cpu_load(view), "overhead", trust_overhead(view));
    put_text(object, "origin", facts->origin);
    put_identity(object, facts->identity);
    put_text(object, "unit", metric_unit(profile, METRIC_TIME));
    put_text(object, "event_name", facts->event_name);

    uint64_t calls = 0;
    for (uint32_t id = 1; id < profile->arcs.count; id++)
        calls += profile_arc(profile, id)->calls;
    const struct {
        const char *key;
        uint64_t count;
    } counts[] = {
        {"samples", view->total.count},
        {"lost", profile->lost},
        {"taken", MAX(facts->taken, profile->total.count + profile->lost)},
        {"complete", view->complete.count},
        {"damaged_packets", facts->damaged_packets},
        {"resets", facts->resets},
        {"duration", facts->duration},
        {"weight", view->total.weight},
        {"busy", view->busy.weight},
        {"masked", view->by_state[STATE_MASKED].weight},
        {"sleeping", view->by_state[STATE_SLEEPING].weight},
        {"waiting", view->by_state[STATE_WAITING].weight},
        {"own_time", facts->own_time},
        {"cycles", view->total.cycles},
        {"instructions", view->total.instructions},
        {"event", view->total.event},
        {"calls", calls},
        {"dropped_calls", facts->dropped_calls},
        {"marks", profile->marks},
        {"counter_runs", profile->counter_runs.count - 1},
        {"halts", facts->halts},
        {"halt_time", facts->halt_time},
        {"longest_halt", facts->longest_halt},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        put_count(object, counts[i].key, counts[i].count);

    json_t *tasks = json_array(), *warnings = json_array();
    for (TaskId id = 1; id < profile->tasks.count; id++)
        json_array_append_new(tasks, json_string(task_name(profile, id)));
    g_autoptr(GArray) lines = trust_lines(view);
    for (guint i = 0; i < lines->len; i++)
        if (!g_array_index(lines, TrustLine, i).label)
            json_array_append_new(warnings, json_string(g_array_index(lines, TrustLine, i).text));
    json_object_set_new(object, "tasks", tasks);
    json_object_set_new(object, "warnings", warnings);
    return object;
}

static bool show_capture(const Request *request, FILE *out, GError **error)
{
    g_autoptr(Modules) modules = modules_open(request->shared.modules, error);
    g_autoptr(Profile) profile = profile_new();
    if (!modules ||
        !profile_load_mapped(profile, request->path, request->file, modules, LOAD_NAMELESS, error))
        return false;
    g_autoptr(View) view = view_new(profile, &request->shared.selection, error);
    if (!view)
        return false;
    if (request->json) {
        json_auto_t *object = describe_capture(view);
        print_json(object, out);
        return true;
    }
    trust_print(view, view_options_title(profile, request->path), out);
    if (profile->facts.identity)
        fprintf(out, "  %-13s %016" PRIx64 "\n", "Identity", profile->facts.identity);
    return true;
}

typedef struct {
    Table *table;
    TableBlock block;
    bool has_block;
    const char *cpu;
    uint64_t identity;
    GPtrArray *faults;
} ImageFacts;

static void find_faults(ImageFacts *facts, const Image *image)
{
    g_autoptr(GError) no_debug_info = NULL;
    if (!image_require_debug_info(image, &no_debug_info))
        g_ptr_array_add(facts->faults, text_printable(no_debug_info->message));
    if (!facts->has_block)
        g_ptr_array_add(facts->faults, g_strdup("The image does not hold the firmprof library: "
                                                "only 'firmprof record --gdb' can profile it."));
    else if (facts->table->packed->used_bytes > facts->block.capacity)
        g_ptr_array_add(facts->faults, g_strdup_printf("The table does not fit: build with "
                                                       "-DFIRMPROF_TABLE_BYTES=%u.",
                                                       facts->table->packed->used_bytes));
    else if (!facts->block.prepared)
        g_ptr_array_add(facts->faults, g_strdup("The image is not prepared: run 'firmprof "
                                                "prepare' on it before it is flashed."));
}

static json_t *describe_image(const ImageFacts *facts)
{
    json_t *gaps = json_array(), *faults = json_array();
    for (guint i = 0; i < facts->table->gaps->len; i++) {
        const TableGap *gap = &g_array_index(facts->table->gaps, TableGap, i);
        g_autofree char *name = text_printable(gap->function->name);
        json_array_append_new(gaps, json_pack("{s:s, s:I, s:I}", "name", name, "address",
                                              (json_int_t)gap->function->address, "bytes",
                                              (json_int_t)gap->bytes));
    }
    for (guint i = 0; i < facts->faults->len; i++)
        json_array_append_new(faults, json_string(facts->faults->pdata[i]));

    json_t *object = json_pack("{s:s, s:s, s:b, s:b}", "kind", "elf", "cpu", facts->cpu, "library",
                               facts->has_block, "prepared", facts->block.prepared);
    put_identity(object, facts->identity);
    put_count(object, "code_bytes", facts->table->code_bytes);
    put_count(object, "table_bytes", facts->table->packed->used_bytes);
    put_count(object, "table_capacity", facts->block.capacity);
    json_object_set_new(object, "cannot_unwind", gaps);
    json_object_set_new(object, "warnings", faults);
    return object;
}

static void print_image(const ImageFacts *facts, const char *path, FILE *out)
{
    const Table *table = facts->table;
    g_autofree char *title = text_printable(path);
    fprintf(out, "%s: ELF for %s\n  %-13s %u bytes\n", title, facts->cpu, "Code",
            table->code_bytes);
    fprintf(out, "  %-13s %u bytes, %.1f%% of the code", "Table", table->packed->used_bytes,
            100.0 * table->packed->used_bytes / MAX(table->code_bytes, 1));
    if (facts->has_block)
        fprintf(out, "; %" PRIu64 " reserved", facts->block.capacity);
    fprintf(out, "\n  %-13s %s\n", "Prepared", facts->block.prepared ? "yes" : "no");
    if (facts->identity)
        fprintf(out, "  %-13s %016" PRIx64 "\n", "Identity", facts->identity);
    for (guint i = 0; i < facts->faults->len; i++)
        fprintf(out, "  %-13s %s\n", "Warning", (const char *)facts->faults->pdata[i]);

    if (table->gaps->len)
        fputs("\nFunctions that cannot be unwound, in part or at all\n"
              "     Address  Bytes     Of  Function\n",
              out);
    for (guint i = 0; i < table->gaps->len; i++) {
        const TableGap *gap = &g_array_index(table->gaps, TableGap, i);
        g_autofree char *name = text_printable(gap->function->name);
        fprintf(out, "  0x%08" PRIx64 " %6u %6" PRIu64 "  %s\n", gap->function->address, gap->bytes,
                gap->function->size, name);
    }
}

static bool show_image(const Request *request, GBytes *bytes, FILE *out, GError **error)
{
    static const char *const cpus[] = {
        "a CPU without a walker", "Cortex-M",         "ARMv7-A", "RV32",
        "Xtensa (call0)",         "Xtensa (windowed)"};
    g_autoptr(Image) image = image_from_bytes(bytes, request->path, error);
    g_autoptr(Table) table = image ? table_build(image, NULL, error) : NULL;
    if (!table)
        return false;
    g_autoptr(GPtrArray) faults = g_ptr_array_new_with_free_func(g_free);
    enum firmprof_cpu cpu = table_cpu(image);
    ImageFacts facts = {table, .cpu = cpus[cpu < G_N_ELEMENTS(cpus) ? cpu : 0], .faults = faults};
    facts.has_block = table_block_read(image, &facts.block, NULL);
    facts.identity = (uint64_t)facts.block.identity[1] << 32 | facts.block.identity[0];
    find_faults(&facts, image);
    if (request->json) {
        json_auto_t *object = describe_image(&facts);
        print_json(object, out);
    } else {
        print_image(&facts, request->path, out);
    }
    return true;
}

static ExitStatus run(GOptionContext *options, char **argv, GError **error)
{
    g_auto(ViewOptions) shared = {0};
    gboolean json = FALSE;
    const GOptionEntry entries[] = {
        {"json", 0, 0, G_OPTION_ARG_NONE, &json, "One JSON object, for scripts", NULL},
        {0},
    };
    g_option_context_add_main_entries(options, entries, NULL);
    view_options_add(options, &shared);
    g_auto(GStrv) arguments = command_parse(options, argv, 1, 1, error);
    if (!arguments || !view_options_check_output(&shared, arguments[0], error))
        return EXIT_BAD_INPUT;
    g_autoptr(GMappedFile) file = contents_map(arguments[0], error);
    g_autoptr(Output) output = file ? output_open(shared.output, error) : NULL;
    if (!output)
        return EXIT_BAD_INPUT;

    Request request = {arguments[0], file, shared, json};
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(file);
    bool is_elf = g_bytes_get_size(bytes) >= SELFMAG &&
                  !memcmp(g_bytes_get_data(bytes, NULL), ELFMAG, SELFMAG);
    bool shown = is_elf ? show_image(&request, bytes, output->file, error)
                        : show_capture(&request, output->file, error);
    return shown && output_commit(output, error) ? EXIT_OK : EXIT_BAD_INPUT;
}

const Command command_info = {"info", "FILE", "Print the facts and faults of an ELF or a capture",
                              "firmprof info app.elf --json", run};
