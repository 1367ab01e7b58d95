/* Minimum, median, maximum and total of any number of values, in fixed memory. The median comes
 * from the distinct values nearest the middle so far; those further out are only counted. */
#ifndef FIRMPROF_CORE_SPREAD_H
#define FIRMPROF_CORE_SPREAD_H

#include "result.h"

/* Distinct values kept for each event, at 12 bytes of RAM each. */
#ifndef FIRMPROF_MEDIAN_VALUES
#define FIRMPROF_MEDIAN_VALUES 24
#endif

struct firmprof_spread {
    uint64_t minimum, maximum, total;
    uint32_t count, below, above, kept;
    uint64_t values[FIRMPROF_MEDIAN_VALUES + 1]; /* rising */
    uint32_t counts[FIRMPROF_MEDIAN_VALUES + 1];
};

FIRMPROF_INLINE void firmprof_spread_clear(struct firmprof_spread *spread)
{
    spread->minimum = UINT64_MAX;
    spread->maximum = spread->total = 0;
    spread->count = spread->below = spread->above = spread->kept = 0;
}

/* The index of the value of that rank, counting from 0; or of the nearest one kept. */
FIRMPROF_INLINE uint32_t firmprof_spread_find(const struct firmprof_spread *spread, uint32_t rank)
{
    uint32_t at = 0;
    for (uint32_t passed = spread->below; at + 1 < spread->kept; at++)
        if ((passed += spread->counts[at]) > rank)
            break;
    return at;
}

FIRMPROF_INLINE void firmprof_spread_move(struct firmprof_spread *spread, uint32_t to,
                                          uint32_t from)
{
    spread->values[to] = spread->values[from];
    spread->counts[to] = spread->counts[from];
}

FIRMPROF_INLINE void firmprof_spread_keep(struct firmprof_spread *spread, uint32_t at,
                                          uint64_t value)
{
    for (uint32_t to = spread->kept++; to > at; to--)
        firmprof_spread_move(spread, to, to - 1);
    spread->values[at] = value;
    spread->counts[at] = 1;
    if (spread->kept <= FIRMPROF_MEDIAN_VALUES)
        return;

    bool low_end_is_further = firmprof_spread_find(spread, spread->count / 2) > spread->kept / 2;
    spread->kept--;
    if (low_end_is_further) {
        spread->below += spread->counts[0];
        for (uint32_t to = 0; to < spread->kept; to++)
            firmprof_spread_move(spread, to, to + 1);
    } else {
        spread->above += spread->counts[spread->kept];
    }
}

FIRMPROF_INLINE void firmprof_spread_add(struct firmprof_spread *spread, uint64_t value)
{
    spread->count++;
    spread->total += value;
    if (value < spread->minimum)
        spread->minimum = value;
    if (value > spread->maximum)
        spread->maximum = value;

    uint32_t at = 0;
    while (at < spread->kept && spread->values[at] < value)
        at++;
    if (at < spread->kept && spread->values[at] == value)
        spread->counts[at]++;
    else if (!at && spread->below)
        spread->below++;
    else if (at == spread->kept && spread->above)
        spread->above++;
    else
        firmprof_spread_keep(spread, at, value);
}

/* Of an even count, the median is the lower of the middle two. */
FIRMPROF_INLINE void firmprof_spread_give(const struct firmprof_spread *spread,
                                          struct firmprof_result *result)
{
    uint32_t rank = (spread->count - 1) / 2;
    result->count = spread->count;
    result->minimum = spread->minimum;
    result->median = spread->values[firmprof_spread_find(spread, rank)];
    result->median_estimated = rank < spread->below || rank >= spread->count - spread->above;
    result->mean = firmprof_divide(spread->total, spread->count);
    result->maximum = spread->maximum;
    result->total = spread->total;
}

#endif
