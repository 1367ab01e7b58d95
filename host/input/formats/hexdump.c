/* A gmon.out as NuttX's `hexdump` prints it, among the other lines of a console log:
 *
 *   /tmp/gmon.out at 00000200:
 *   0000: 00 00 01 00 ... 00 ................ */
#include "base/text.h"
#include "input/gmon_file.h"

#define ROW_BYTES 16
#define BLOCK_DIGITS 8
#define ROW_DIGITS 4

typedef struct {
    GByteArray *bytes;
    size_t first_line, block_start;
    bool open;
    GError *damage; /* the first, which matters only if this turns out to be the profile */
} Dump;

static bool read_block_heading(const char *line, uint64_t *offset)
{
    size_t length = strlen(line), ending = strlen(" at :") + BLOCK_DIGITS;
    if (length < ending || !text_starts_with(line + length - ending, " at "))
        return false;
    const char *digits = line + length - 1 - BLOCK_DIGITS;
    return text_hex(&digits, offset) && g_str_equal(digits, ":");
}

static bool is_byte(const char *at)
{
    return at[0] == ' ' && g_ascii_isxdigit(at[1]) && g_ascii_isxdigit(at[2]) &&
           (at[3] == ' ' || !at[3]);
}

/* Where the bytes of a row begin, after any time stamp, or NULL. */
static const char *find_row(const char *line, uint64_t *offset)
{
    for (const char *colon = line; (colon = strchr(colon, ':')); colon++) {
        const char *digits = colon - MIN(colon - line, ROW_DIGITS);
        if (colon - digits == ROW_DIGITS && (digits == line || !g_ascii_isalnum(digits[-1])) &&
            is_byte(colon + 1) && text_hex(&digits, offset) && digits == colon)
            return colon + 1;
    }
    return NULL;
}

static void expect_offset(Dump *dump, uint64_t offset, size_t line)
{
    if (offset != dump->bytes->len && !dump->damage)
        fail(&dump->damage,
             "line %zu continues the dump at byte %" G_GUINT64_FORMAT
             ", but the lines before it hold %u bytes; part of the log is lost or damaged, so "
             "dump the file again",
             line, offset, dump->bytes->len);
}

static void add_line(Dump *dump, const char *line, size_t number)
{
    uint64_t offset;
    const char *row = find_row(line, &offset);
    if (row) {
        expect_offset(dump, dump->block_start + offset, number);
        for (int i = 0; i < ROW_BYTES && is_byte(row); i++, row += 3) {
            uint8_t byte =
                (uint8_t)(g_ascii_xdigit_value(row[1]) * 16 + g_ascii_xdigit_value(row[2]));
            g_byte_array_append(dump->bytes, &byte, 1);
        }
    } else if (read_block_heading(line, &offset)) {
        expect_offset(dump, offset, number);
        dump->block_start = offset;
    } else if (strstr(line, "nsh>")) {
        dump->open = false;
    }
}

static void free_dump(void *pointer)
{
    Dump *dump = pointer;
    g_byte_array_unref(dump->bytes);
    g_clear_error(&dump->damage);
    g_free(dump);
}

static GPtrArray *read_dumps(const Lines *lines)
{
    GPtrArray *dumps = g_ptr_array_new_with_free_func(free_dump);
    Dump *dump = NULL;
    for (size_t i = 0; i < lines->count; i++) {
        uint64_t offset;
        if (read_block_heading(lines->at[i], &offset) && !find_row(lines->at[i], &(uint64_t){0}) &&
            (!offset || !dump)) {
            g_ptr_array_add(dumps, dump = g_new(Dump, 1));
            *dump = (Dump){.bytes = g_byte_array_new(), .first_line = i + 1, .open = true};
        }
        if (dump && dump->open)
            add_line(dump, lines->at[i], i + 1);
    }
    return dumps;
}

static bool recognise(Input *input)
{
    g_autoptr(GPtrArray) dumps = read_dumps(input_lines(input));
    for (guint i = 0; i < dumps->len; i++)
        if (((const Dump *)dumps->pdata[i])->bytes->len)
            return true;
    return false;
}

static bool load(Input *input, GError **error)
{
    g_autoptr(GPtrArray) dumps = read_dumps(input_lines(input));
    const Dump *chosen = dumps->pdata[dumps->len - 1];
    unsigned profiles = 0;
    for (guint i = 0; i < dumps->len; i++) {
        const Dump *dump = dumps->pdata[i];
        if (gmon_layout(dump->bytes->data, dump->bytes->len)) {
            chosen = dump;
            profiles++;
        }
    }
    if (chosen->damage)
        return fail(error, "%s", chosen->damage->message);
    if (!profiles)
        return fail(error, "the hexdump at line %zu is not of a gmon.out", chosen->first_line);
    if (profiles > 1) {
        g_autofree char *note =
            g_strdup_printf("The log has %u profiles. This is the last, from line %zu.", profiles,
                            chosen->first_line);
        profile_add_note(input->profile, note);
    }
    if (gmon_load_bytes(input, chosen->bytes->data, chosen->bytes->len, error))
        return true;
    g_prefix_error(error, "the hexdump at line %zu: ", chosen->first_line);
    return false;
}

const Importer importer_hexdump = {"gmon.out in a NuttX hexdump", RECOGNISED_BY_TEXT, recognise,
                                   load};
