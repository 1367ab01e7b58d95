#include "base/text.h"
#include "cli/info/info.h"
#include "image/names.h"
#include "table/table.h"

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
                                                       table_bytes_to_reserve(facts->table)));
    else if (!facts->block.prepared)
        g_ptr_array_add(facts->faults, g_strdup("The image is not prepared: run 'firmprof "
                                                "prepare' on it before it is flashed."));
}

static char *gap_name(const TableGap *gap)
{
    Names *names = names_new();
    char *name = text_printable(names_readable(names, gap->function->name));
    names_free(names);
    return name;
}

static json_t *describe_image(const ImageFacts *facts)
{
    json_t *gaps = json_array(), *faults = json_array();
    for (guint i = 0; i < facts->table->gaps->len; i++) {
        const TableGap *gap = &g_array_index(facts->table->gaps, TableGap, i);
        g_autofree char *name = gap_name(gap);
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
        g_autofree char *name = gap_name(gap);
        fprintf(out, "  0x%08" PRIx64 " %6u %6" PRIu64 "  %s\n", gap->function->address, gap->bytes,
                gap->function->size, name);
    }
}

bool info_image(const InfoRequest *request, FILE *out, GError **error)
{
    static const char *const cpus[] = {
        "a CPU without a walker", "Cortex-M",         "ARMv7-A", "RV32",
        "Xtensa (call0)",         "Xtensa (windowed)"};
    g_autoptr(GBytes) bytes = g_mapped_file_get_bytes(request->file);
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
