/* What the .fprof reader and writer share: the framing, and each table's fields in file order. */
#pragma once

#include "profile/fprof.h"

#define FPROF_MAGIC "\211FPROF\r\n"
#define FPROF_MAGIC_BYTES 8
#define FPROF_VERSION 1

/* The values are part of the format. */
typedef enum {
    PART_END,
    PART_FUNCTIONS,
    PART_ROUTINES,
    PART_POSITIONS,
    PART_SITES,
    PART_STACKS,
    PART_TASKS,
    PART_CONTEXTS,
    PART_EDGES,
    PART_ARCS,
    PART_BUCKETS,
    PART_COUNTER_RUNS,
    PART_NOTES,
    PART_FACTS,
    PART_MOMENTS,
} Part;

typedef enum {
    FIELD_NUMBER,
    FIELD_REAL,
    FIELD_STRING,
    FIELD_ID,
} FieldType;

typedef struct {
    FieldType type;
    size_t offset, size; /* a size of 0 ends the list */
    uint64_t most;       /* of a number */
    Part target;         /* of an id */
    bool required;       /* a string or id that is never 0 */
} Field;

typedef struct {
    size_t rows;  /* offset of the table in a Profile */
    bool changes; /* rows are written again when they change */
    const Field *fields;
} Layout;

/* From PART_FUNCTIONS to PART_FACTS, which is one row outside any table. */
extern const Layout fprof_layouts[];

static inline Rows *fprof_rows(Profile *profile, Part part)
{
    return (Rows *)(void *)((char *)profile + fprof_layouts[part].rows);
}

uint32_t fprof_checksum(const void *bytes, size_t size);

/* fprof_read, which also tells a damaged block from a cut. */
size_t fprof_read_blocks(Profile *profile, const uint8_t *bytes, size_t size, bool *damaged,
                         FprofProgress progress, void *data, GError **error);
