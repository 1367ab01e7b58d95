#include "table.h"

__attribute__((used, section(FIRMPROF_TABLE_SECTION))) const union firmprof_block firmprof_table = {
    .header = {.magic = FIRMPROF_TABLE_MAGIC, .cpu = FIRMPROF_CPU},
};
