/* A bounded reader of bytes. Past the end it yields zeros and sets `overrun`, so a parser checks
 * once, after a whole record. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *at, *end;
    bool overrun;
} Cursor;

static inline Cursor cursor_over(const void *bytes, size_t size)
{
    const uint8_t *start = bytes;
    return (Cursor){start, size ? start + size : start, false};
}

static inline size_t cursor_left(const Cursor *cursor)
{
    return (size_t)(cursor->end - cursor->at);
}

/* The next `size` bytes, or NULL if there are fewer. */
static inline const uint8_t *cursor_take(Cursor *cursor, size_t size)
{
    if (size > cursor_left(cursor)) {
        cursor->at = cursor->end;
        cursor->overrun = true;
        return NULL;
    }
    cursor->at += size;
    return cursor->at - size;
}

/* An unsigned integer of 1 to 8 bytes. */
static inline uint64_t cursor_integer(Cursor *cursor, size_t size, bool big_endian)
{
    const uint8_t *bytes = cursor_take(cursor, size);
    uint64_t value = 0;
    for (size_t i = 0; bytes && i < size; i++)
        value = value << 8 | bytes[big_endian ? i : size - 1 - i];
    return value;
}

static inline uint8_t cursor_byte(Cursor *cursor)
{
    return (uint8_t)cursor_integer(cursor, 1, false);
}

/* Unsigned LEB128. */
static inline uint64_t cursor_varint(Cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        uint8_t byte = cursor_byte(cursor);
        value |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return value;
    }
    cursor->overrun = true;
    return 0;
}
