#include "table.h"

#ifdef FIRMPROF_TABLE_BYTES
__attribute__((used, section(FIRMPROF_TABLE_SECTION)))
const struct firmprof_block firmprof_table = {
    .header = {.magic = FIRMPROF_TABLE_MAGIC, .cpu = FIRMPROF_CPU},
};
#else
__attribute__((used, weak, section(FIRMPROF_TABLE_SECTION)))
const struct firmprof_block firmprof_table = {
    .header = {.magic = FIRMPROF_TABLE_MAGIC, .cpu = FIRMPROF_CPU},
    .section = FIRMPROF_TABLE_SECTION,
};
#endif
