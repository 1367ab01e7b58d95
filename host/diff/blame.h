/* Which functions an increase comes from. */
#pragma once

#include "diff/comparison.h"

typedef struct {
    const FunctionChange *function;
    const char *callers[3]; /* those through which it grew most; NULL after the last */
} Culprit;

/* Culprit, the largest increase first: the functions that surely grew, and as many more as explain
 * most of the whole's increase, so that a slowdown spread over all has names too. */
GArray *blame_increase(const Comparison *comparison);
