#include "place/knapsack.h"

#include <string.h>

#define WORD 4
#define CELLS 4096 /* that the budget is cut into */
#define ROUNDS 4

typedef struct {
    const Knapsack *knapsack;
    const Item *items;
    guint count;
    uint64_t budget;
    bool *best;
} Search;

uint64_t knapsack_bytes(const Knapsack *knapsack, const bool *chosen)
{
    uint64_t bytes = 0;
    for (guint i = 0; i < knapsack->items->len; i++)
        bytes += chosen[i] ? g_array_index(knapsack->items, Item, i).bytes : 0;
    g_autofree bool *paid = g_new0(bool, knapsack->calls->len);
    for (guint i = 0; i < knapsack->calls->len; i++) {
        const FarCall *call = &g_array_index(knapsack->calls, FarCall, i);
        if (!chosen[call->caller] || (call->callee != NO_ITEM && chosen[call->callee]))
            continue;
        bytes += paid[call->id] ? 0 : call->bytes;
        paid[call->id] = true;
    }
    return bytes;
}

static double value_of(const Search *search, const bool *chosen)
{
    double value = 0;
    for (guint i = 0; i < search->count; i++)
        value += chosen[i] ? search->items[i].value : 0;
    return value;
}

/* What each item adds to the best choice so far, or saves by leaving it. At least 1. */
static uint64_t *marginal_bytes(const Search *search)
{
    uint64_t *margins = g_new(uint64_t, search->count);
    int64_t now = (int64_t)knapsack_bytes(search->knapsack, search->best);
    for (guint i = 0; i < search->count; i++) {
        search->best[i] ^= true;
        int64_t change = (int64_t)knapsack_bytes(search->knapsack, search->best) - now;
        search->best[i] ^= true;
        margins[i] = (uint64_t)MAX(search->best[i] ? -change : change, 1);
    }
    return margins;
}

/* Solves the plain problem with those sizes for every capacity up to well past the budget, and
 * keeps the most valuable solution whose true size fits. */
static bool improve(Search *search)
{
    uint64_t grain = MAX(WORD, (search->budget + CELLS - 1) / CELLS);
    size_t cells = (size_t)(search->budget / grain) * 3 / 2 + 2;
    g_autofree uint64_t *weights = marginal_bytes(search);
    g_autofree double *values = g_new0(double, cells);
    g_autofree bool *takes = g_new0(bool, cells * search->count);
    for (guint i = 0; i < search->count; i++) {
        weights[i] = (weights[i] + grain / 2) / grain;
        for (size_t cell = cells; cell-- > weights[i];) {
            double with = values[cell - weights[i]] + search->items[i].value;
            takes[i * cells + cell] = with > values[cell];
            values[cell] = MAX(values[cell], with);
        }
    }

    double to_beat = value_of(search, search->best);
    g_autofree bool *chosen = g_new(bool, search->count);
    for (size_t capacity = cells; capacity-- && values[capacity] > to_beat;) {
        size_t cell = capacity;
        for (guint i = search->count; i--;) {
            chosen[i] = takes[i * cells + cell];
            cell -= chosen[i] ? weights[i] : 0;
        }
        if (knapsack_bytes(search->knapsack, chosen) <= search->budget) {
            memcpy(search->best, chosen, search->count);
            return true;
        }
    }
    return false;
}

/* Spends what rounding left over. */
static void fill(Search *search)
{
    for (guint i = 0; i < search->count; i++) {
        if (search->best[i])
            continue;
        search->best[i] = true;
        search->best[i] = knapsack_bytes(search->knapsack, search->best) <= search->budget;
    }
}

bool *knapsack_choose(const Knapsack *knapsack, uint64_t budget)
{
    guint count = knapsack->items->len;
    Search search = {knapsack, (const Item *)knapsack->items->data, count, budget,
                     g_new0(bool, count + 1)};
    for (int round = 0; count && round < ROUNDS && improve(&search); round++)
        continue;
    fill(&search);
    return search.best;
}
