/* Prints what `addr2line -afiC` prints, so that scripts written for it work. */
#include <gio/gio.h>
#include <gio/gunixinputstream.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/progress.h"
#include "base/text.h"
#include "cli/command.h"
#include "image/modules.h"

#define BUFFER_BYTES (1 << 16)

typedef struct {
    Modules *modules;
    AddressKind kind;
    unsigned digits;
    GHashTable *unprintable; /* for each name or file seen: NULL, or the text to print instead */
    GString *out;
    size_t printed;
} Printer;

static void print_text(Printer *printer, const char *text, char end)
{
    void *safe = NULL;
    if (!g_hash_table_lookup_extended(printer->unprintable, text, NULL, &safe)) {
        if (g_str_equal(safe = text_printable(text), text))
            g_clear_pointer(&safe, g_free);
        g_hash_table_insert(printer->unprintable, (char *)text, safe);
    }
    g_string_append_c(g_string_append(printer->out, safe ? safe : text), end);
}

static void print_number(GString *out, uint64_t number, unsigned base, unsigned least_digits)
{
    char digits[24], *end = digits + sizeof digits - 1, *first = end;
    for (*end = '\n'; number || end - first < least_digits; number /= base)
        *--first = "0123456789abcdef"[number % base];
    g_string_append_len(out, first, end + 1 - first);
}

static void flush(Printer *printer)
{
    fwrite(printer->out->str, 1, printer->out->len, stdout);
    fflush(stdout);
    g_string_truncate(printer->out, 0);
}

static void print_address(Printer *printer, uint64_t address)
{
    print_number(g_string_append(printer->out, "0x"), address, 16, printer->digits);
    Location location = {0};
    if (!modules_locate(printer->modules, address, printer->kind, &location))
        g_string_append(printer->out, "??\n??:0\n");
    for (size_t i = 0; i < location.frame_count; i++) {
        const SourceFrame *frame = &location.frames[i];
        print_text(printer, frame->function->name, '\n');
        print_text(printer, frame->file ? frame->file : "??", ':');
        if (frame->line)
            print_number(printer->out, frame->line, 10, 1);
        else
            g_string_append(printer->out, "?\n");
    }
    printer->printed++;
    if (printer->out->len >= BUFFER_BYTES)
        flush(printer);
}

/* The first word of `line` that is not an address, or NULL. */
static const char *stray_word(const char *line)
{
    uint64_t address;
    do
        line += strspn(line, " \t\r,");
    while (text_hex(&line, &address));
    return *line ? line : NULL;
}

static void print_line(Printer *printer, const char *line)
{
    for (uint64_t address; line += strspn(line, " \t\r,"), text_hex(&line, &address);)
        print_address(printer, address);
}

static GDataInputStream *open_input(void)
{
    g_autoptr(GInputStream) raw = g_unix_input_stream_new(fileno(stdin), FALSE);
    g_autoptr(GDataInputStream) input = g_data_input_stream_new(raw);
    GBufferedInputStream *buffer = G_BUFFERED_INPUT_STREAM(input);
    g_buffered_input_stream_fill(buffer, -1, NULL, NULL);
    size_t size;
    const void *start = g_buffered_input_stream_peek_buffer(buffer, &size);
    const char *wide = text_wide_encoding(start, size);
    g_autoptr(GCharsetConverter) converter =
        wide ? g_charset_converter_new("UTF-8", wide, NULL) : NULL;
    if (!converter)
        return g_steal_pointer(&input);
    g_autoptr(GInputStream) narrow =
        g_converter_input_stream_new(G_INPUT_STREAM(input), G_CONVERTER(converter));
    return g_data_input_stream_new(narrow);
}

/* 0 if it is unknown, or if the answers on the terminal show the progress themselves. */
static uint64_t input_size(void)
{
    struct stat status;
    return isatty(fileno(stdout)) || fstat(fileno(stdin), &status) ? 0 : (uint64_t)status.st_size;
}

static bool print_input(Printer *printer, GError **error)
{
    g_autoptr(GDataInputStream) input = open_input();
    g_auto(Progress) progress = progress_start("Naming", input_size());
    size_t done = 0, length = 0;
    bool skipped = false;
    for (size_t number = 1;; number++) {
        /* Another program may be waiting for this answer before it asks again. */
        if (!g_buffered_input_stream_get_available(G_BUFFERED_INPUT_STREAM(input)))
            flush(printer);
        g_autofree char *text = g_data_input_stream_read_line(input, &length, NULL, error);
        if (!text)
            break;
        done += length + 1;
        if (progress.total && number % 4096 == 0)
            progress_update(&progress, done);
        char *line = text;
        if (g_str_has_prefix(line, TEXT_BYTE_ORDER_MARK))
            line += strlen(TEXT_BYTE_ORDER_MARK);
        const char *stray = stray_word(line);
        if (!stray)
            print_line(printer, line);
        else if (printer->printed)
            return fail(error, "line %zu: '%.40s' is not a hexadecimal address", number, stray);
        else if (!skipped)
            warn_user("skipping the text above the first address, from line %zu", number);
        skipped |= stray != NULL;
    }
    if (!*error && skipped && !printer->printed)
        fail(error, "standard input has no addresses; give them in hexadecimal, one on each line");
    return !*error;
}

static ExitStatus run(GOptionContext *options, char **argv, GError **error)
{
    g_auto(GStrv) files = NULL;
    gboolean returns = FALSE;
    const GOptionEntry entries[] = {
        {"elf", 'e', 0, G_OPTION_ARG_FILENAME_ARRAY, &files,
         "The firmware, or a linker map, archive or object; repeats", "FILE[@ADDRESS]"},
        {"return-addresses", 0, 0, G_OPTION_ARG_NONE, &returns,
         "Name the call before each address, as for a backtrace", NULL},
        {0},
    };
    g_option_context_add_main_entries(options, entries, NULL);
    g_auto(GStrv) addresses = command_parse(options, argv, 0, G_MAXUINT, error);
    if (!addresses || (!files && !fail(error, "give the firmware with --elf")))
        return EXIT_BAD_INPUT;
    g_autoptr(Modules) modules = modules_open(files, error);
    if (!modules)
        return EXIT_BAD_INPUT;

    const Image *image = modules_image(modules);
    if (image && !image->has_debug_info)
        warn_user("%s has no debug information; compile with -g for lines and inlined functions",
                  image->path);
    g_autoptr(GHashTable) unprintable = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GString) out = g_string_new(NULL);
    Printer printer = {modules,
                       returns ? ADDRESS_RETURN : ADDRESS_EXACT,
                       image ? 2 * image->address_size : 8,
                       unprintable,
                       out,
                       0};
    if (!*addresses)
        print_input(&printer, error);
    for (char **word = addresses; *word && !*error; word++) {
        if (stray_word(*word))
            fail(error, "'%s' is not a hexadecimal address", *word);
        else
            print_line(&printer, *word);
    }
    flush(&printer);
    return *error ? EXIT_BAD_INPUT : EXIT_OK;
}

const Command command_symbolize = {
    .name = "symbolize",
    .arguments = "--elf ELF [ADDRESS...]",
    .summary = "Turn hexadecimal addresses, given or on standard input, into functions and lines",
    .example = "echo 0x080012f4 | firmprof symbolize --elf app.elf",
    .run = run,
};
