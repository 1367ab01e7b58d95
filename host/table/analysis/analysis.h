/* Proves, for every instruction of an image, how to find its caller. */
#pragma once

#include "table/code.h"
#include "table/facts.h"

typedef struct {
    GPtrArray *units; /* for each area, a uint32_t a unit: an index of `facts`, or 0 if unreached */
    GArray *facts;    /* Facts */
} Verdict;

/* `start_up` is the ELF's entry and the reset vector, each 0 if there is none; NULL for a ROM. */
Verdict *analysis_run(Code *code, const uint32_t start_up[2]);
void verdict_free(Verdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)
