/* The block that `firmprof prepare` fills. */
#ifndef FIRMPROF_CORE_TABLE_H
#define FIRMPROF_CORE_TABLE_H

#include "../../common/table.h"
#include "../ports.h"

struct firmprof_block {
    struct firmprof_table header;
#ifdef FIRMPROF_TABLE_BYTES
    uint8_t room[FIRMPROF_TABLE_BYTES - sizeof(struct firmprof_table)];
#else
    char section[sizeof FIRMPROF_TABLE_SECTION]; /* where `firmprof link` is to put a larger one */
#endif
};

extern const struct firmprof_block firmprof_table;

FIRMPROF_INLINE const struct firmprof_table *firmprof_table_get(void)
{
    /* Hides the address, or the compiler would fold reads to the unprepared contents. */
    const struct firmprof_table *table = &firmprof_table.header;
    FIRMPROF_OPAQUE(table);
    return table;
}

#endif
