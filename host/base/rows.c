#include "base/rows.h"

#include <glib.h>
#include <string.h>

struct RowSlot {
    uint32_t hash, id;
};

Rows rows_new(size_t row_size, size_t key_size)
{
    const uint32_t capacity = 16;
    return (Rows){
        .data = g_malloc0_n(capacity, row_size),
        .count = 1,
        .row_size = (uint32_t)row_size,
        .key_size = (uint32_t)key_size,
        .capacity = capacity,
        .slots = g_new0(struct RowSlot, 2 * capacity),
    };
}

void rows_clear(Rows *rows)
{
    g_free(rows->data);
    g_free(rows->slots);
}

static inline uint32_t word_at(const void *bytes, size_t offset)
{
    uint32_t word;
    memcpy(&word, (const char *)bytes + offset, sizeof word);
    return word;
}

static inline uint32_t hash_key(const void *key, size_t size)
{
    uint64_t hash = 0;
    for (size_t at = 0; at < size; at += 4)
        hash = (hash + word_at(key, at)) * 0x9E3779B97F4A7C15U;
    return (uint32_t)((hash ^ hash >> 32) * 0x9E3779B97F4A7C15U >> 32);
}

/* Word by word, as keys are written: a wider load would wait for those stores to finish. */
static inline gboolean equal_keys(const void *a, const void *b, size_t size)
{
    for (size_t at = 0; at < size; at += 4)
        if (word_at(a, at) != word_at(b, at))
            return FALSE;
    return TRUE;
}

/* The key's slot, or the empty one where it belongs. */
static inline struct RowSlot *probe(const Rows *rows, const void *key, size_t size, uint32_t hash)
{
    size_t mask = 2 * (size_t)rows->capacity - 1;
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
        struct RowSlot *slot = &rows->slots[at];
        if (!slot->id || (slot->hash == hash && equal_keys(rows_at(rows, slot->id), key, size)))
            return slot;
    }
}

static void grow(Rows *rows)
{
    size_t old_slots = 2 * (size_t)rows->capacity, mask = 2 * old_slots - 1;
    struct RowSlot *slots = g_new0(struct RowSlot, mask + 1);
    for (const struct RowSlot *old = rows->slots; old < rows->slots + old_slots; old++) {
        if (!old->id)
            continue;
        size_t at = old->hash & mask;
        while (slots[at].id)
            at = (at + 1) & mask;
        slots[at] = *old;
    }
    g_free(rows->slots);
    rows->slots = slots;
    rows->capacity *= 2;
    rows->data = g_realloc_n(rows->data, rows->capacity, rows->row_size);
}

uint32_t rows_find(const Rows *rows, const void *key)
{
    return probe(rows, key, rows->key_size, hash_key(key, rows->key_size))->id;
}

G_GNUC_NO_INLINE static uint32_t add(Rows *rows, const void *key, struct RowSlot *slot,
                                     uint32_t hash)
{
    uint32_t id = rows->count++;
    *slot = (struct RowSlot){hash, id};
    char *row = rows_at(rows, id);
    memcpy(row, key, rows->key_size);
    memset(row + rows->key_size, 0, rows->row_size - rows->key_size);
    if (rows->count == rows->capacity)
        grow(rows);
    return id;
}

static inline uint32_t intern(Rows *rows, const void *key, size_t size)
{
    uint32_t hash = hash_key(key, size);
    struct RowSlot *slot = probe(rows, key, size, hash);
    return G_LIKELY(slot->id) ? slot->id : add(rows, key, slot, hash);
}

uint32_t rows_intern(Rows *rows, const void *key)
{
    /* Most lookups are of two ids, and a constant size removes the loops. */
    const size_t pair = 2 * sizeof(uint32_t);
    return rows->key_size == pair ? intern(rows, key, pair) : intern(rows, key, rows->key_size);
}
