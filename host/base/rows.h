/* An append-only table of fixed-size rows, each found again by the key that it starts with. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Row 0 always exists, is all zero and stands for "none", so ids run from 1 to count - 1. */
typedef struct {
    void *data;
    uint32_t count;
    uint32_t row_size, key_size;
    uint32_t capacity;
    struct RowSlot *slots;
    uint32_t slot_mask, slots_used;
    bool is_tree;
} Rows;

/* A key is compared as bytes: it has no padding, and its size is a multiple of 4. */
Rows rows_new(size_t row_size, size_t key_size);

/* The same for rows keyed by two ids, of which the first is the parent's row. */
Rows rows_new_tree(size_t row_size);

void rows_clear(Rows *rows);

/* The id of the row with this key. A new row is zero past its key. Rows may move. */
uint32_t rows_intern(Rows *rows, const void *key);

/* The same, but 0 if there is no such row. */
uint32_t rows_find(const Rows *rows, const void *key);

static inline void *rows_at(const Rows *rows, uint32_t id)
{
    return (char *)rows->data + (size_t)id * rows->row_size;
}

/* The row with this key, valid until the next row is added. */
static inline void *rows_ensure(Rows *rows, const void *key)
{
    return rows_at(rows, rows_intern(rows, key));
}
