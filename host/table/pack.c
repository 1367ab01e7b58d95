#include "table/pack.h"

#include "table/rows.h"

enum {
    MAX_WORDS = UINT16_MAX,
    /* One region is the fastest to search, and is worth the buckets of a gap up to this size. */
    BRIDGED_BYTES = 4096,
    BRIDGED_BARE_BYTES = 65536,
};

typedef struct {
    uint32_t start, end;
    GArray *rules; /* struct firmprof_rule */
    GArray *rows;  /* Entry */
} Region;

typedef struct {
    uint32_t offset;
    uint16_t rule;
} Entry;

struct Packer {
    unsigned shift;
    GArray *regions; /* Region */
};

static void clear_region(void *data)
{
    Region *region = data;
    g_array_unref(region->rules);
    g_array_unref(region->rows);
}

Packer *packer_new(unsigned shift)
{
    Packer *packer = g_new(Packer, 1);
    *packer = (Packer){shift, g_array_new(false, false, sizeof(Region))};
    g_array_set_clear_func(packer->regions, clear_region);
    return packer;
}

void packer_free(Packer *packer)
{
    g_array_unref(packer->regions);
    g_free(packer);
}

static Region *open_region(Packer *packer, uint32_t start)
{
    Region region = {start, start, g_array_new(false, false, sizeof(struct firmprof_rule)),
                     g_array_new(false, false, sizeof(Entry))};
    g_array_append_val(packer->regions, region);
    return &g_array_index(packer->regions, Region, packer->regions->len - 1);
}

static uint32_t bucket_count(uint32_t bytes)
{
    return (bytes >> FIRMPROF_BUCKET_BITS) + 1;
}

static guint rule_number(const Region *region, struct firmprof_rule rule)
{
    guint number = 0;
    while (number < region->rules->len &&
           memcmp(&g_array_index(region->rules, struct firmprof_rule, number), &rule,
                  sizeof rule) != 0)
        number++;
    return number;
}

/* Extends the region to `end`, with `rule` from its present end on. False if it would overflow. */
static bool extend(const Packer *packer, Region *region, uint32_t end, struct firmprof_rule rule)
{
    guint number = rule_number(region, rule);
    GArray *rows = region->rows;
    if (number > FIRMPROF_RULE_MASK(packer->shift) ||
        bucket_count(end - region->start) + rows->len + 2 > MAX_WORDS)
        return false;
    if (number == region->rules->len)
        g_array_append_val(region->rules, rule);
    Entry entry = {region->end - region->start, (uint16_t)number};
    if (!rows->len || g_array_index(rows, Entry, rows->len - 1).rule != number)
        g_array_append_val(rows, entry);
    region->end = end;
    return true;
}

static bool overlaps(const Packer *packer, guint earlier, uint32_t start, uint32_t end)
{
    for (guint i = 0; i < earlier; i++) {
        const Region *region = &g_array_index(packer->regions, Region, i);
        if (start < region->end && region->start < end)
            return true;
    }
    return false;
}

/* Adds the row to the last region, across any small gap. */
static bool join_last(Packer *packer, guint earlier, const Row *row)
{
    Region *last = &g_array_index(packer->regions, Region, packer->regions->len - 1);
    if (!last->rows->len || row->start - last->end > BRIDGED_BYTES ||
        overlaps(packer, earlier, last->end, row->start))
        return false;
    return (last->end == row->start || extend(packer, last, row->start, facts_rule((Facts){0}))) &&
           extend(packer, last, row->end, row->rule);
}

void packer_add_code(Packer *packer, const Code *code, const Verdict *verdict)
{
    g_autoptr(GArray) rows = rows_of(code, verdict);
    guint earlier = packer->regions->len;
    for (guint i = 0; i < rows->len; i++) {
        const Row *row = &g_array_index(rows, Row, i);
        if (overlaps(packer, earlier, row->start, row->end) ||
            (packer->regions->len > earlier && join_last(packer, earlier, row)))
            continue;
        Region *region = open_region(packer, row->start);
        /* Megabytes under one rule overflow an index, and go without. */
        if (!extend(packer, region, row->end, row->rule))
            region->end = row->end;
    }
}

void packer_add_bare(Packer *packer, struct firmprof_range code)
{
    guint count = packer->regions->len;
    uint32_t end = code.start + code.size;
    if (count) {
        Region *last = &g_array_index(packer->regions, Region, count - 1);
        if (!last->rows->len &&
            code.start - last->start <= last->end - last->start + BRIDGED_BARE_BYTES) {
            last->end = MAX(last->end, end);
            return;
        }
    }
    if (!overlaps(packer, count, code.start, code.start + 1))
        open_region(packer, code.start)->end = end;
}

static bool has_rules(const Region *region)
{
    return region->rules->len > 1 ||
           (region->rules->len &&
            g_array_index(region->rules, struct firmprof_rule, 0).how != FIRMPROF_HOW_UNKNOWN);
}

static int compare_regions(const void *left, const void *right)
{
    const Region *a = left, *b = right;
    uint32_t first = a->end - a->start, second = b->end - b->start;
    if (has_rules(a) != has_rules(b))
        return has_rules(a) ? -1 : 1;
    return (first < second) - (first > second);
}

static void append_half(GByteArray *bytes, uint32_t value)
{
    uint16_t half = (uint16_t)value;
    g_byte_array_append(bytes, (const uint8_t *)&half, sizeof half);
}

/* Returns where the index starts. */
static uint32_t append_index(const Packer *packer, const Region *region, GByteArray *bytes)
{
    for (guint i = region->rules->len; i--;)
        g_byte_array_append(bytes,
                            (const uint8_t *)&g_array_index(region->rules, struct firmprof_rule, i),
                            sizeof(struct firmprof_rule));
    uint32_t start = bytes->len, buckets = bucket_count(region->end - region->start);
    const Entry *rows = &g_array_index(region->rows, Entry, 0);
    for (uint32_t bucket = 0, row = 0; bucket <= buckets; bucket++) {
        while (row < region->rows->len && rows[row].offset >> FIRMPROF_BUCKET_BITS < bucket)
            row++;
        append_half(bytes, buckets + 1 + row);
    }
    for (guint i = 0; i < region->rows->len; i++)
        append_half(bytes, rows[i].offset >> packer->shift << FIRMPROF_RULE_BITS(packer->shift) |
                               rows[i].rule);
    if (bytes->len % 4)
        append_half(bytes, 0);
    return start;
}

struct firmprof_table *packer_finish(Packer *packer, const GArray *ram)
{
    G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);
    GArray *regions = packer->regions;
    g_array_sort(regions, compare_regions);
    if (!regions->len || !has_rules(&g_array_index(regions, Region, 0))) {
        /* The first region must have an index, so an empty one goes in front. */
        extend(packer, open_region(packer, 0), 0, facts_rule((Facts){.kind = FACTS_ROOT}));
        g_array_sort(regions, compare_regions);
    }
    if (regions->len > UINT16_MAX)
        return NULL;

    GByteArray *bytes = g_byte_array_new();
    size_t first = sizeof(struct firmprof_table);
    g_byte_array_set_size(bytes, (guint)(first + regions->len * sizeof(struct firmprof_region)));
    g_byte_array_append(bytes, (const uint8_t *)ram->data,
                        ram->len * (guint)sizeof(struct firmprof_range));
    for (guint i = 0; i < regions->len; i++) {
        const Region *region = &g_array_index(regions, Region, i);
        uint32_t place = (uint32_t)(first + i * sizeof(struct firmprof_region));
        struct firmprof_region packed = {
            {region->start, region->end - region->start},
            {has_rules(region) ? append_index(packer, region, bytes) - place : FIRMPROF_NO_INDEX}};
        memcpy(bytes->data + place, &packed, sizeof packed);
    }
    struct firmprof_table header = {.magic = FIRMPROF_TABLE_MAGIC,
                                    .ram_count = (uint8_t)ram->len,
                                    .region_count = (uint16_t)regions->len,
                                    .used_bytes = bytes->len};
    memcpy(bytes->data, &header, sizeof header);
    return (struct firmprof_table *)(void *)g_byte_array_free(bytes, false);
}
