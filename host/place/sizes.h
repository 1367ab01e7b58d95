/* The room that code takes once it is far from the rest. Every figure is an upper bound. */
#pragma once

#include "place/exits.h"
#include "place/knapsack.h"
#include "place/plan.h"

/* One item for each of `units`, in order, whose `bytes` it sets. */
Knapsack sizes_of_units(const Code *code, const View *view, const GPtrArray *units);

/* What a fragment costs however little it moves. */
uint64_t sizes_fixed(const Code *code);
