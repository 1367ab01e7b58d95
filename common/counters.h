/* Hardware counters in the stream. docs/stream-format.md is the specification. */
#ifndef FIRMPROF_COMMON_COUNTERS_H
#define FIRMPROF_COMMON_COUNTERS_H

#include <stdint.h>

/* A count in a sample is 16 bits: a mantissa, under an exponent of 16. What that rounds away is
 * carried into the next sample, so sums stay exact. */
enum {
    FIRMPROF_COUNT_BYTES = 2,
    FIRMPROF_COUNT_MANTISSA_BITS = 13,
    FIRMPROF_COUNT_STEP_BITS = 4
};

/* The first byte of a FIRMPROF_NOTE_COUNTERS. */
enum {
    FIRMPROF_COUNTERS_SAMPLED = 0, /* after each key: flags; the CPU's clock; the event's name */
    FIRMPROF_COUNTERS_RESULT = 1   /* flags; function, count, minimum, median, maximum, total;
                                      the event's name, a zero byte, the result's name */
};

/* Which of a sample's counts come from a counter. Without the first, it is in the timer's ticks. */
enum {
    FIRMPROF_SAMPLED_CYCLES = 1,
    FIRMPROF_SAMPLED_INSTRUCTIONS = 2,
    FIRMPROF_SAMPLED_EVENT = 4
};

enum {
    FIRMPROF_RESULT_REGION = 1,
    FIRMPROF_RESULT_UNSTABLE = 2,
    FIRMPROF_RESULT_UNAVAILABLE = 4,
    FIRMPROF_RESULT_FROM_TIMER = 8
};

#endif
