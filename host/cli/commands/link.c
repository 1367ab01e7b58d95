/* A launcher for the linker, so that every later step of any build sees a prepared image. */
#include <gio/gio.h>
#include <glib/gstdio.h>

#include "cli/command.h"
#include "image/object.h"
#include "image/options.h"
#include "table/table.h"

/* A larger block moves code, which can change the table; one more link nearly always settles it. */
#define MAX_LINKS 4

typedef struct {
    char **command;
    char **roms;
    const char *output;
    bool wrote_image;
    char *object;                 /* holds the sized block, once there is one */
    GBytes *printed, *complaints; /* by the last link: only it gives the true memory use */
} Link;

/* The file that a compiler's or a linker's command line writes, or NULL. */
static const char *output_of(char **command)
{
    const char *output = NULL;
    for (char **word = command + 1; *word; word++) {
        if (g_str_has_prefix(*word, "--output="))
            output = *word + strlen("--output=");
        else if (g_str_equal(*word, "-o") && word[1])
            output = *++word;
        else if (g_str_has_prefix(*word, "-o"))
            output = *word + 2;
    }
    return output;
}

static bool run_linker(Link *link, GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)link->command);
    if (link->object)
        g_strv_builder_add(builder, link->object);
    g_auto(GStrv) words = g_strv_builder_end(builder);

    GSubprocessFlags flags = G_SUBPROCESS_FLAGS_INHERIT_FDS; /* for make's job server */
    flags |= link->output ? G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE
                          : G_SUBPROCESS_FLAGS_STDIN_INHERIT;
    g_autoptr(GSubprocess) linker = g_subprocess_newv((const char *const *)words, flags, error);
    g_bytes_unref(g_steal_pointer(&link->printed));
    g_bytes_unref(g_steal_pointer(&link->complaints));
    if (!linker ||
        !g_subprocess_communicate(linker, NULL, NULL, &link->printed, &link->complaints, error))
        return false;
    if (g_subprocess_get_successful(linker))
        return link->wrote_image = true;
    return fail(error, link->object ? "%s failed once the unwind table was added" : "%s failed",
                words[0]);
}

/* The input section that the library's stand-in block names, or NULL if the block has a size. */
static char *section_asked_for(const Image *image, const TableBlock *block)
{
    const size_t header = sizeof(struct firmprof_table);
    const char *bytes = (const char *)image_bytes(image, block->address, block->capacity);
    if (block->prepared || block->capacity <= header || !bytes || !bytes[header])
        return NULL;
    return g_strndup(bytes + header, block->capacity - header);
}

static bool write_block(Link *link, const Image *image, const TableBlock *block,
                        const char *section, uint32_t size, GError **error)
{
    g_autofree uint8_t *bytes = g_malloc0(size);
    const size_t header = sizeof(struct firmprof_table);
    memcpy(bytes, image_bytes(image, block->address, header), header);
    g_autoptr(GBytes) object =
        object_with_constant(image, section, FIRMPROF_TABLE_SYMBOL, bytes, size);
    if (!link->object)
        link->object = g_strconcat(link->output, ".firmprof.o", NULL);
    return g_file_set_contents_full(link->object, g_bytes_get_data(object, NULL),
                                    (gssize)g_bytes_get_size(object), 0, 0666, error);
}

static bool link_and_prepare(Link *link, GError **error)
{
    g_autofree char *section = NULL;
    for (unsigned links = 1;; links++) {
        if (!run_linker(link, error))
            return false;
        g_autoptr(Image) image = image_open(link->output, NULL);
        if (!image || image->relocatable)
            return true; /* a recipe may compile or preprocess with the same program */
        if (!image_require_symbols(image, error))
            return false;
        if (!image_symbol(image, FIRMPROF_TABLE_SYMBOL))
            return true; /* nothing in this build starts the profiler */

        TableBlock block;
        if (!image_require_debug_info(image, error) || !table_block_read(image, &block, error))
            return false;
        g_autoptr(Table) table = table_build_with_roms(image, link->roms, error);
        if (!table)
            return false;
        if (links == 1) {
            image_warn_of_lost_mcount(image);
            section = section_asked_for(image, &block);
        }
        if (!section || links == MAX_LINKS || table->packed->used_bytes <= block.capacity)
            return table_write(image, &block, table, error);
        if (!write_block(link, image, &block, section, table_bytes_to_reserve(table), error))
            return false;
    }
}

static void pass_on(GBytes *message, FILE *stream)
{
    if (!message)
        return;
    if (g_bytes_get_size(message))
        fwrite(g_bytes_get_data(message, NULL), 1, g_bytes_get_size(message), stream);
    g_bytes_unref(message);
}

static ExitStatus run(GOptionContext *options, char **argv, GError **error)
{
    g_auto(GStrv) roms = NULL;
    const GOptionEntry entries[] = {
        {"rom", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &roms,
         "Another image whose code is on the device too; repeats", "ELF"},
        {0},
    };
    g_option_context_add_main_entries(options, entries, NULL);
    g_option_context_set_strict_posix(options, true);
    g_auto(GStrv) words = command_parse(options, argv, 1, G_MAXUINT, error);
    if (!words)
        return EXIT_BAD_INPUT;

    Link link = {.command = words + (g_str_equal(words[0], "--") && words[1]), .roms = roms};
    link.output = output_of(link.command);
    if (!link.output)
        return run_linker(&link, error) ? EXIT_OK : EXIT_BAD_INPUT;

    bool done = link_and_prepare(&link, error);
    pass_on(link.printed, stdout);
    pass_on(link.complaints, stderr);
    if (link.object)
        g_unlink(link.object);
    g_free(link.object);
    /* As a linker does, or the next build would take the unprepared image for up to date. */
    if (!done && link.wrote_image && g_file_test(link.output, G_FILE_TEST_IS_REGULAR))
        g_unlink(link.output);
    return done ? EXIT_OK : EXIT_BAD_INPUT;
}

const Command command_link = {
    .name = "link",
    .arguments = "[--] LINKER [ARGUMENT...]",
    .summary = "Run a link command, with an unwind table of the right size, and prepare the image",
    .example = "firmprof link arm-none-eabi-gcc $OBJECTS -T flash.ld -o app.elf",
    .run = run,
};
