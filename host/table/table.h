/* Unwind tables: building one from an image's code, and reading the block that holds it. */
#pragma once

#include "common/cpu.h"
#include "common/table.h"
#include "image/patch.h"

/* What the library's block in an image says. */
typedef struct {
    uint64_t address, capacity;
    enum firmprof_cpu cpu;
    bool prepared;
    uint32_t used_bytes;  /* 0 unless prepared */
    uint32_t identity[2]; /* 0 unless prepared */
} TableBlock;

/* Fails, with the remedy, if the image is stripped or does not hold the library. */
bool table_block_read(const Image *image, TableBlock *block, GError **error);

/* The block's CPU, or without a block the one that the ELF's header and attributes name. */
enum firmprof_cpu table_cpu(const Image *image);

/* A function with instructions at which a stack ends as "no rule". */
typedef struct {
    const Symbol *function;
    uint32_t bytes; /* of those instructions */
} TableGap;

typedef struct {
    struct firmprof_table *packed; /* for firmprof_walk; `used_bytes` long */
    uint32_t code_bytes;
    GArray *gaps; /* TableGap, by address; each lives as long as its image */
} Table;

/* Analyses the code of `image`, which needs symbols but no block. `roms` is NULL or a
 * NULL-terminated list of further images whose code is on the device too. For FIRMPROF_CPU_OTHER
 * and windowed Xtensa the table has regions and RAM, but every rule is FIRMPROF_HOW_UNKNOWN. */
Table *table_build(const Image *image, const Image *const *roms, GError **error);
/* The same, with the ROMs as NULL or a NULL-terminated list of files. */
Table *table_build_with_roms(const Image *image, char **rom_paths, GError **error);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

/* A FIRMPROF_TABLE_BYTES that will hold the table once the image is linked again with it. */
uint32_t table_bytes_to_reserve(const Table *table);

/* Fills the block in the image's file. If the table does not fit, says what to reserve instead. */
bool table_write(const Image *image, const TableBlock *block, const Table *table, GError **error);
/* The same, through a patch that was begun before the table was built. */
bool table_commit(Patch *patch, const Image *image, const TableBlock *block, const Table *table,
                  GError **error);
