#include <inttypes.h>
#include <stdio.h>

#include "cli/command.h"
#include "image/options.h"
#include "table/table.h"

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

    if (!size_only)
        image_warn_of_lost_mcount(image);

    g_autoptr(Patch) patch = size_only ? NULL : patch_begin(image);
    g_autoptr(Table) table = table_build_with_roms(image, paths + 1, error);
    if (!table)
        return EXIT_BAD_INPUT;
    if (size_only)
        printf("%" PRIu32 "\n", table_bytes_to_reserve(table));
    else if (!table_commit(patch, image, &block, table, error))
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
