/* Proves, for every instruction of an image, how to find its caller. */
#pragma once

#include "table/code.h"
#include "table/facts.h"
#include "table/memory.h"

typedef struct {
    GPtrArray *units; /* for each area, a uint32_t a unit: an index of `facts`, or 0 if unreached */
    GArray *facts;    /* Facts */
} Verdict;

/* `vectors` is NULL for a ROM, whose entry starts nothing. */
Verdict *analysis_run(Code *code, const Vectors *vectors);
void verdict_free(Verdict *verdict);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Verdict, verdict_free)
