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

bool text_hex(const char **at, uint64_t *value)
{
    const char *next = text_skip_blanks(*at);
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

const char *text_base_name(const char *path)
{
    for (const char *slash; path && (slash = strpbrk(path, "/\\"));)
        path = slash + 1;
    return path;
}
