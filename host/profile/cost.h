/* What a set of samples adds up to. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t count;
    uint64_t weight; /* nanoseconds, unless Facts.unit says otherwise */
    uint64_t cycles, instructions;
    uint64_t event;        /* of Facts.event_name */
    double weight_squares; /* the sum of each sample's weight squared, for error margins */
} Cost;

/* The part of a Cost that weighs a view. */
typedef enum {
    METRIC_TIME,
    METRIC_SAMPLES,
    METRIC_CYCLES,
    METRIC_INSTRUCTIONS,
    METRIC_EVENT,
    METRIC_COUNT
} Metric;

static inline void cost_add(Cost *sum, const Cost *cost)
{
    sum->count += cost->count;
    sum->weight += cost->weight;
    sum->cycles += cost->cycles;
    sum->instructions += cost->instructions;
    sum->event += cost->event;
    sum->weight_squares += cost->weight_squares;
}

static inline uint64_t cost_value(const Cost *cost, Metric metric)
{
    static const size_t offsets[] = {offsetof(Cost, weight), offsetof(Cost, count),
                                     offsetof(Cost, cycles), offsetof(Cost, instructions),
                                     offsetof(Cost, event)};
    return *(const uint64_t *)((const char *)cost + offsets[metric]);
}

/* From 0 to 1. */
double cost_share(const Cost *part, const Cost *whole, Metric metric);

/* Half the width of the 95% confidence interval around that share. */
double cost_margin(const Cost *part, const Cost *whole, Metric metric);
