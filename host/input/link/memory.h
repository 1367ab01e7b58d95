/* A device's memory, as a probe reaches it. Addresses and sizes are multiples of 4. */
#pragma once

#include "base/cursor.h"
#include "base/error.h"

typedef struct {
    bool (*read)(void *probe, uint32_t address, uint8_t *bytes, size_t size, GError **error);
    bool (*write_word)(void *probe, uint32_t address, uint32_t value, GError **error);
    void *probe;
} TargetMemory;

/* Fills a struct of 32-bit words from the device's bytes. */
static inline void memory_decode_words(void *words, const uint8_t *bytes, size_t size,
                                       bool big_endian)
{
    Cursor cursor = cursor_over(bytes, size);
    for (size_t at = 0; at < size; at += 4)
        memcpy((char *)words + at, &(uint32_t){(uint32_t)cursor_integer(&cursor, 4, big_endian)},
               4);
}
