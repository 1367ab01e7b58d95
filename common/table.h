/* The unwind table: `firmprof prepare` writes it into the image and the walker reads it.
 * All fields are little-endian. docs/unwinding.md describes the layout. */
#ifndef FIRMPROF_COMMON_TABLE_H
#define FIRMPROF_COMMON_TABLE_H

#include <stddef.h>
#include <stdint.h>

#include "inline.h"

#define FIRMPROF_TABLE_SYMBOL "firmprof_table"
#define FIRMPROF_TABLE_MAGIC 0x31545046u /* "FPT1": the digit is the layout's version */

struct firmprof_range {
    uint32_t start, size;
};

/* The library reserves the block with `magic` and `cpu` set and all else zero. */
struct firmprof_table {
    uint32_t magic;
    uint8_t cpu; /* enum firmprof_cpu */
    uint8_t ram_count;
    uint16_t region_count;
    uint32_t used_bytes;  /* 0 until the image is prepared */
    uint32_t identity[2]; /* a hash of the code, which the stream repeats */
    /* `region_count` regions follow, those with rules first, by size; then `ram_count` ranges of
     * RAM, which may hold a stack and can be read without a fault, the main stack's first. */
};

/* A bucket is 128 bytes of code. A row is (first code unit within its bucket) << RULE_BITS | rule,
 * and holds until the next. A code unit is 1 << shift bytes. */
#define FIRMPROF_BUCKET_BITS 7
#define FIRMPROF_RULE_BITS(shift) (16 - FIRMPROF_BUCKET_BITS + (shift))
#define FIRMPROF_RULE_MASK(shift) ((1u << FIRMPROF_RULE_BITS(shift)) - 1)

/* How to find the caller before an instruction runs. A return address is looked up one code unit
 * back, in its call. The CFA is the stack pointer that the function was entered with. */
struct firmprof_rule {
    uint16_t frame_words; /* CFA = base register + 4 * frame_words */
    uint8_t how;          /* a base, and where the return address is; or an end */
    uint8_t saved_fp; /* a nibble a column, 0 in the low one: FIRMPROF_FP_* or words below CFA */
};

enum {
    FIRMPROF_HOW_OPERAND = 0x1F,     /* words below the CFA, or with IN_REGISTER a register */
    FIRMPROF_HOW_IN_REGISTER = 0x20, /* holds only while no inner frame can have changed it */
    FIRMPROF_HOW_BASE = 0xC0,
    FIRMPROF_BASE_SP = 0x00,
    FIRMPROF_BASE_FP0 = 0x40,
    FIRMPROF_BASE_FP1 = 0x80,
    /* No frame is popped. With IN_REGISTER: a helper that has built its caller's frame is about
     * to jump back, so the caller's rule is the one at the return address itself. */
    FIRMPROF_BASE_NONE = 0xC0,

    FIRMPROF_HOW_PLAIN = FIRMPROF_BASE_SP | 1,
    FIRMPROF_HOW_UNKNOWN = FIRMPROF_BASE_NONE | 0,   /* nothing could be proved */
    FIRMPROF_HOW_ROOT = FIRMPROF_BASE_NONE | 1,      /* start-up code: there is no caller */
    FIRMPROF_HOW_INTERRUPT = FIRMPROF_BASE_NONE | 2, /* entered by an interrupt, not a call */
    /* Never returns and has lost its return address; but CFA = SP + 4 * frame_words. */
    FIRMPROF_HOW_NO_RETURN = FIRMPROF_BASE_NONE | 3,

    FIRMPROF_FP_UNCHANGED = 0,
    FIRMPROF_FP_LOST = 15
};

/* A run of code. At `index` bytes from this struct lies an array of 16-bit words: first one word
 * for each bucket and one more, each the position in that array of the bucket's first row; then
 * the rows. Rule n is the (n + 1)th before the array. The region's first unit always has a row.
 * A region with no rules at all, which is never the first, holds its one rule in place. */
struct firmprof_region {
    struct firmprof_range code;
    union {
        uint32_t index;
        struct firmprof_rule only; /* if `index` is FIRMPROF_NO_INDEX */
    } rules;
};

#define FIRMPROF_NO_INDEX (0xFF000000u | (uint32_t)FIRMPROF_HOW_UNKNOWN << 16)

FIRMPROF_INLINE const struct firmprof_region *
firmprof_table_regions(const struct firmprof_table *table)
{
    return (const struct firmprof_region *)(table + 1);
}

FIRMPROF_INLINE const struct firmprof_range *firmprof_table_ram(const struct firmprof_table *table)
{
    return (const struct firmprof_range *)(firmprof_table_regions(table) + table->region_count);
}

/* The region that holds `address`, or NULL if that is not code. */
FIRMPROF_INLINE const struct firmprof_region *
firmprof_table_region(const struct firmprof_table *table, uint32_t address)
{
    const struct firmprof_region *region = firmprof_table_regions(table);
    for (unsigned left = table->region_count; left; left--, region++)
        if (address - region->code.start < region->code.size)
            return region;
    return NULL;
}

FIRMPROF_INLINE const uint16_t *firmprof_region_index(const struct firmprof_region *region)
{
    return (const uint16_t *)(const void *)((const char *)region + region->rules.index);
}

/* The rule at `offset` bytes into the region that has this index. */
FIRMPROF_INLINE const struct firmprof_rule *firmprof_index_find(const uint16_t *index,
                                                                unsigned shift, uint32_t offset)
{
    const uint16_t *bucket = index + (offset >> FIRMPROF_BUCKET_BITS);
    const uint16_t *first = index + bucket[0];
    const uint16_t *row = index + bucket[1];
    uint32_t unit = (offset & ((1u << FIRMPROF_BUCKET_BITS) - 1)) >> shift;
    uint32_t found;
    do
        found = *--row;
    while (found >> FIRMPROF_RULE_BITS(shift) > unit && row >= first);

    const struct firmprof_rule *after =
        (const struct firmprof_rule *)(const void *)index - (found & FIRMPROF_RULE_MASK(shift));
    FIRMPROF_OPAQUE(after);
    return after - 1;
}

/* The rule at `address`, or NULL if that is not code. */
FIRMPROF_INLINE const struct firmprof_rule *firmprof_table_find(const struct firmprof_table *table,
                                                                unsigned shift, uint32_t address)
{
    const struct firmprof_region *region = firmprof_table_region(table, address);
    if (!region)
        return NULL;
    if (region->rules.index == FIRMPROF_NO_INDEX)
        return &region->rules.only;
    return firmprof_index_find(firmprof_region_index(region), shift, address - region->code.start);
}

#endif
