#include "base/rows.h"

#include <glib.h>
#include <string.h>

#define PAIR (2 * sizeof(uint32_t))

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
        .slots = g_new0(struct RowSlot, capacity),
        .slot_mask = capacity - 1,
    };
}

Rows rows_new_tree(size_t row_size)
{
    Rows rows = rows_new(row_size, PAIR);
    rows.is_tree = true;
    return rows;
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
    size_t mask = rows->slot_mask;
    for (size_t at = hash & mask;; at = (at + 1) & mask) {
        struct RowSlot *slot = &rows->slots[at];
        if (!slot->id || (slot->hash == hash && equal_keys(rows_at(rows, slot->id), key, size)))
            return slot;
    }
}

static void grow_slots(Rows *rows)
{
    size_t old_slots = (size_t)rows->slot_mask + 1, mask = 2 * old_slots - 1;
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
    rows->slot_mask = (uint32_t)mask;
}

/* `slot` is NULL for a row that is found without one. */
G_GNUC_NO_INLINE static uint32_t add(Rows *rows, const void *key, struct RowSlot *slot,
                                     uint32_t hash)
{
    uint32_t id = rows->count++;
    char *row = rows_at(rows, id);
    memcpy(row, key, rows->key_size);
    memset(row + rows->key_size, 0, rows->row_size - rows->key_size);
    if (rows->count == rows->capacity)
        rows->data = g_realloc_n(rows->data, rows->capacity *= 2, rows->row_size);
    if (slot) {
        *slot = (struct RowSlot){hash, id};
        if (++rows->slots_used > rows->slot_mask / 2)
            grow_slots(rows);
    }
    return id;
}

/* Most of a large tree is chains, each added in one go. A child that directly follows its parent
 * is found there and takes no slot, which saves a cache miss. */
static inline uint32_t next_if_child(const Rows *rows, const void *key)
{
    uint32_t next = word_at(key, 0) + 1;
    return next < rows->count && equal_keys(rows_at(rows, next), key, PAIR) ? next : 0;
}

uint32_t rows_find(const Rows *rows, const void *key)
{
    uint32_t id = rows->is_tree ? next_if_child(rows, key) : 0;
    return id ? id : probe(rows, key, rows->key_size, hash_key(key, rows->key_size))->id;
}

static inline uint32_t intern(Rows *rows, const void *key, size_t size)
{
    uint32_t hash = hash_key(key, size);
    struct RowSlot *slot = probe(rows, key, size, hash);
    return G_LIKELY(slot->id) ? slot->id : add(rows, key, slot, hash);
}

uint32_t rows_intern(Rows *rows, const void *key)
{
    if (rows->is_tree) {
        uint32_t id =
            word_at(key, 0) + 1 == rows->count ? add(rows, key, NULL, 0) : next_if_child(rows, key);
        if (id)
            return id;
    }
    /* Most keys are two ids, and a constant size removes the loops. */
    return rows->key_size == PAIR ? intern(rows, key, PAIR) : intern(rows, key, rows->key_size);
}
