/* The block that `firmprof prepare` fills. */
#ifndef FIRMPROF_CORE_TABLE_H
#define FIRMPROF_CORE_TABLE_H

#include "../../common/table.h"
#include "../ports.h"

union firmprof_block {
    struct firmprof_table header;
    uint8_t bytes[FIRMPROF_TABLE_BYTES];
};

extern const union firmprof_block firmprof_table;

FIRMPROF_INLINE const struct firmprof_table *firmprof_table_get(void)
{
    /* Hides the address, or the compiler would fold reads to the unprepared contents. */
    const struct firmprof_table *table = &firmprof_table.header;
    FIRMPROF_OPAQUE(table);
    return table;
}

#endif
