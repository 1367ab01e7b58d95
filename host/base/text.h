/* Text that came from a file or a device. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define TEXT_BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* A valid UTF-8 copy with control characters replaced, so that a name cannot drive a terminal. */
char *text_printable(const char *text);

/* The UTF-16 variant that a byte-order mark at `start` announces, as iconv names it, or NULL. */
const char *text_wide_encoding(const void *start, size_t size);

/* Reads a hexadecimal word, with or without 0x, after any blanks, and moves *at past it. */
bool text_hex(const char **at, uint64_t *value);

/* The part of `path` after its last slash or backslash. NULL for NULL. */
const char *text_base_name(const char *path);

static inline const char *text_skip_blanks(const char *text)
{
    while (*text == ' ' || *text == '\t')
        text++;
    return text;
}

/* Unlike g_str_has_prefix, reads no more of a long line than it must. */
static inline bool text_starts_with(const char *text, const char *prefix)
{
    while (*prefix && *text == *prefix) {
        text++;
        prefix++;
    }
    return !*prefix;
}
