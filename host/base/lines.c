#include "base/lines.h"

#include <string.h>

#include "base/text.h"

#define ESCAPE '\x1B'
#define NO_BREAK_SPACE "\xC2\xA0"

static char *to_utf8(const char *bytes, size_t size)
{
    if (text_wide_encoding(bytes, size)) {
        gsize read = 0; /* asking for it lets a cut-off last character pass */
        char *text = g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", &read, NULL, NULL);
        if (text)
            return text;
    }
    return size ? g_utf8_make_valid(bytes, (gssize)size) : g_strdup("");
}

/* The last character of the code at `at` that sets a window's title, as a shell's prompt does. */
static const char *find_title_end(const char *at, const char *end)
{
    for (at++; at < end; at++)
        if (*at == '\a' || *at == ESCAPE)
            return *at == '\a' ? at : at[1] == '\\' ? at + 1 : NULL;
    return NULL;
}

/* Drops colour and cursor codes and window titles, in place. Returns the new end. */
static char *drop_escapes(char *line, const char *end)
{
    char *kept = line;
    for (const char *at = line; at < end; at++) {
        const char *bell = *at == ESCAPE && at[1] == ']' ? find_title_end(at, end) : NULL;
        if (bell) {
            at = bell;
            continue;
        }
        if (*at != ESCAPE || at[1] != '[') {
            *kept++ = *at;
            continue;
        }
        for (at += 2; at < end && *at >= ' ' && *at < '@';)
            at++;
    }
    return kept;
}

/* Text pasted from a web page has no-break spaces. */
static void plain_spaces(char *text)
{
    char *kept = strstr(text, NO_BREAK_SPACE);
    for (const char *at = kept; kept && (*kept = *at); kept++, at++) {
        if (at[0] == NO_BREAK_SPACE[0] && at[1] == NO_BREAK_SPACE[1]) {
            *kept = ' ';
            at++;
        }
    }
}

Lines *lines_decode(const void *bytes, size_t size)
{
    Lines *lines = g_new0(Lines, 1);
    lines->storage = to_utf8(bytes, size);
    plain_spaces(lines->storage);

    GPtrArray *found = g_ptr_array_new();
    for (char *line = lines->storage, *next; *line; line = next) {
        /* Joined files have a byte-order mark at the start of each part. */
        if (!strncmp(line, TEXT_BYTE_ORDER_MARK, 3))
            line += 3;
        char *end = line + strcspn(line, "\r\n");
        /* A console that turns LF into CRLF doubles the CR of text that had one. */
        size_t ending = !strncmp(end, "\r\r\n", 3) ? 3 : !strncmp(end, "\r\n", 2) ? 2 : 1;
        next = *end ? end + ending : end;
        if (memchr(line, ESCAPE, (size_t)(end - line)))
            end = drop_escapes(line, end);
        while (end > line && g_ascii_isspace(end[-1]))
            end--;
        *end = '\0';
        g_ptr_array_add(found, line);
    }
    lines->count = found->len;
    g_ptr_array_add(found, NULL);
    lines->at = (char **)g_ptr_array_free(found, FALSE);
    return lines;
}

void lines_free(Lines *lines)
{
    if (!lines)
        return;
    g_free(lines->at);
    g_free(lines->storage);
    g_free(lines);
}
