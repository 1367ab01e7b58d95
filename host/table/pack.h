/* Turns facts into the regions, rows and rules that common/table.h defines. */
#pragma once

#include "table/analysis/analysis.h"

typedef struct Packer Packer;

Packer *packer_new(unsigned shift);
void packer_free(Packer *packer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Packer, packer_free)

/* Adds an image's code. Where regions overlap, the image that was added first keeps the address. */
void packer_add_code(Packer *packer, const Code *code, const Verdict *verdict);

/* Adds code that has no rules, so that a return address into it is kept. */
void packer_add_bare(Packer *packer, struct firmprof_range code);

/* The table, with all but its CPU and identity; NULL if there are too many regions. */
struct firmprof_table *packer_finish(Packer *packer, const GArray *ram);
