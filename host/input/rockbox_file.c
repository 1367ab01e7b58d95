#include "input/rockbox_file.h"

#include "base/text.h"

static bool starts_with(const char *line, const char *word)
{
    return text_starts_with(text_skip_blanks(line), word);
}

static size_t find_line(const Lines *lines, const char *word)
{
    size_t i = 0;
    while (i < lines->count && !starts_with(lines->at[i], word))
        i++;
    return i;
}

bool rockbox_recognise(const Lines *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        if (starts_with(lines->at[i], "FUNCTION_PC") || starts_with(lines->at[i], "PROFILE_THREAD"))
            return true;
    return false;
}

/* The device prints its unsigned 32-bit counts as signed. */
static bool read_count(const char **at, uint64_t *count)
{
    char *end;
    int64_t value = g_ascii_strtoll(*at, &end, 10);
    bool whole = end != *at && (!*end || g_ascii_isspace(*end)) && value >= INT32_MIN;
    *count = value < 0 ? (uint32_t)value : (uint64_t)value;
    *at = end;
    return whole;
}

static bool read_row(const char *line, RockboxRow *row)
{
    uint64_t depth;
    return text_hex(&line, &row->address) && read_count(&line, &row->calls) &&
           read_count(&line, &row->ticks) && read_count(&line, &depth) && !*line;
}

/* The number of rows that the heading promises, or 0. */
static uint64_t promised_rows(const Lines *lines)
{
    size_t i = find_line(lines, "PROFILE_THREAD") + 1;
    while (i < lines->count && !*lines->at[i])
        i++;
    const char *line = i < lines->count ? lines->at[i] : "";
    uint64_t thread, used;
    return read_count(&line, &thread) && read_count(&line, &used) ? used : 0;
}

GArray *rockbox_read(const Lines *lines, char **caveat, GError **error)
{
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(RockboxRow));
    size_t end = find_line(lines, "DEBUG PROFILE DATA"), last = 0;
    for (size_t i = 0; i < end; i++) {
        RockboxRow row;
        if (!starts_with(lines->at[i], "0x"))
            continue;
        if (!read_row(lines->at[i], &row)) {
            fail(error,
                 "line %zu is truncated or damaged: a row has an address, calls, ticks and "
                 "a depth",
                 i + 1);
            return NULL;
        }
        g_array_append_val(rows, row);
        last = i + 1;
    }

    /* An overflow counts the row that did not fit. */
    bool stopped = find_line(lines, "Profiling exited with an error") < lines->count;
    uint64_t promised = promised_rows(lines);
    bool short_of_rows = (uint64_t)rows->len + stopped < promised;
    if (!rows->len) {
        fail(error, "no function rows: the file is truncated, or no code that ran was compiled "
                    "with -finstrument-functions");
        return NULL;
    }
    if (short_of_rows && end == lines->count) {
        fail(error, "truncated after line %zu, with %u of its %" G_GUINT64_FORMAT " rows", last,
             rows->len, promised);
        return NULL;
    }
    *caveat = NULL;
    if (stopped)
        *caveat = g_strdup("Rockbox stopped profiling early, with an error: its table overflowed "
                           "or its timer was taken.");
    else if (promised && rows->len != promised)
        *caveat = g_strdup_printf("PFDS_USED is %" G_GUINT64_FORMAT
                                  ", but the rows that end at line %zu number %u.",
                                  promised, last, rows->len);
    return g_steal_pointer(&rows);
}
