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

/* A file's text without a byte-order mark, converted if it is UTF-16, and with any NUL that a
 * serial line left replaced by a space. NULL if it is not the UTF-16 that it claims to be. */
char *text_decode(GBytes *file);

/* Cuts the next line off *rest, without its ending and trailing white space. NULL at the end. */
char *text_next_line(char **rest);

/* Reads a hexadecimal word, with or without 0x, after any blanks, and moves *at past it. */
bool text_hex(char **at, uint64_t *value);
