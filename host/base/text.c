#include "base/text.h"

char *text_printable(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *printable = g_string_sized_new(strlen(valid));
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        g_string_append_unichar(printable, g_unichar_iscntrl(character) ? 0xFFFD : character);
    }
    return g_string_free(printable, FALSE);
}

const char *text_wide_encoding(const void *start, size_t size)
{
    if (size >= 2 && !memcmp(start, "\xFF\xFE", 2))
        return "UTF-16LE";
    return size >= 2 && !memcmp(start, "\xFE\xFF", 2) ? "UTF-16BE" : NULL;
}

char *text_decode(GBytes *file)
{
    size_t size;
    const char *bytes = g_bytes_get_data(file, &size);
    const char *wide = text_wide_encoding(bytes, size);
    char *text = wide ? g_convert(bytes, (gssize)size, "UTF-8", wide, &(size_t){0}, &size, NULL)
                      : g_string_free(g_string_new_len(bytes, (gssize)size), FALSE);
    if (!text)
        return NULL;
    for (char *at = text; (at = memchr(at, '\0', size - (size_t)(at - text)));)
        *at = ' ';
    if (g_str_has_prefix(text, TEXT_BYTE_ORDER_MARK))
        memmove(text, text + strlen(TEXT_BYTE_ORDER_MARK), size + 1 - strlen(TEXT_BYTE_ORDER_MARK));
    return text;
}

char *text_next_line(char **rest)
{
    char *line = *rest;
    if (!*line)
        return NULL;
    char *end = line + strcspn(line, "\r\n");
    size_t returns = strspn(end, "\r"); /* a terminal's log can have two before the line feed */
    *rest = end + (end[returns] == '\n' ? returns + 1 : MIN(returns, 1));
    while (end > line && g_ascii_isspace(end[-1]))
        end--;
    *end = '\0';
    return line;
}

bool text_hex(char **at, uint64_t *value)
{
    char *next = *at;
    while (*next == ' ' || *next == '\t')
        next++;
    if (next[0] == '0' && (next[1] == 'x' || next[1] == 'X'))
        next += 2;
    const char *digits = next;
    uint64_t number = 0;
    for (; g_ascii_isxdigit(*next) && !(number >> 60); next++)
        number = number << 4 | (uint64_t)g_ascii_xdigit_value(*next);
    if (next == digits || g_ascii_isalnum(*next) || *next == '_')
        return false;
    *at = next;
    *value = number;
    return true;
}
