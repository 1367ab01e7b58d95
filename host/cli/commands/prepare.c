#include <inttypes.h>
#include <stdio.h>

#include "cli/command.h"
#include "image/patch.h"
#include "table/table.h"

/* A larger block moves the code after it, which can add veneers and padding. */
static uint32_t bytes_to_reserve(const Table *table)
{
    uint32_t used = table->packed->used_bytes;
    return (used + used / 64 + 128 + 63) & ~63u;
}

static Table *build(const Image *image, char **rom_paths, GError **error)
{
    g_autoptr(GPtrArray) roms =
        g_ptr_array_new_null_terminated(1, (GDestroyNotify)image_free, true);
    for (; *rom_paths; rom_paths++) {
        Image *rom = image_open(*rom_paths, error);
        if (!rom)
            return NULL;
        g_ptr_array_add(roms, rom);
    }
    return table_build(image, (const Image *const *)roms->pdata, error);
}

static bool write_table(const Image *image, const TableBlock *block, const Table *table,
                        GError **error)
{
    uint32_t used = table->packed->used_bytes;
    if (used > block->capacity)
        return fail(error,
                    "the unwind table of %s takes %" PRIu32 " bytes, but only %" PRIu64
                    " are reserved; build again with FIRMPROF_TABLE_BYTES=%" PRIu32,
                    image->path, used, block->capacity, bytes_to_reserve(table));
    g_autofree uint8_t *bytes = g_malloc0(block->capacity);
    memcpy(bytes, table->packed, used);
    return image_patch(image, block->address, bytes, block->capacity, error);
}

static ExitStatus run(GOptionContext *options, char **argv, GError **error)
{
    gboolean size_only = false;
    const GOptionEntry entries[] = {
        {"size", 0, 0, G_OPTION_ARG_NONE, &size_only,
         "Only print the FIRMPROF_TABLE_BYTES that the image needs", NULL},
        {0},
    };
    g_option_context_add_main_entries(options, entries, NULL);
    g_auto(GStrv) paths = command_parse(options, argv, 1, UINT_MAX, error);
    g_autoptr(Image) image = paths ? image_open(paths[0], error) : NULL;
    TableBlock block = {0};
    if (!image || !image_require_debug_info(image, error) ||
        (!size_only && !table_block_read(image, &block, error)))
        return EXIT_BAD_INPUT;

    g_autoptr(Table) table = build(image, paths + 1, error);
    if (!table)
        return EXIT_BAD_INPUT;
    if (size_only)
        printf("%" PRIu32 "\n", bytes_to_reserve(table));
    else if (!write_table(image, &block, table, error))
        return EXIT_BAD_INPUT;
    return EXIT_OK;
}

const Command command_prepare = {
    .name = "prepare",
    .arguments = "ELF [ROM-ELF...]",
    .summary = "Write the unwind table into a linked image",
    .example = "firmprof prepare app.elf",
    .run = run,
};
