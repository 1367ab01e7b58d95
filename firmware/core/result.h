/* What a result needs, without the C library or the compiler's 64-bit division. */
#ifndef FIRMPROF_CORE_RESULT_H
#define FIRMPROF_CORE_RESULT_H

#include "../contract/counters.h"

FIRMPROF_IN_TEXT("divide") static uint64_t firmprof_divide(uint64_t value, uint32_t divisor)
{
    if (value <= UINT32_MAX)
        return (uint32_t)value / divisor;
    uint64_t rest = 0;
    for (unsigned bit = 0; bit < 64; bit++) {
        rest = rest << 1 | value >> 63;
        value <<= 1;
        if (rest >= divisor) {
            rest -= divisor;
            value |= 1;
        }
    }
    return value;
}

/* Unavailable, until it is given figures. */
FIRMPROF_INLINE void firmprof_result_begin(struct firmprof_result *result, const char *name)
{
    for (size_t i = 0; i < sizeof *result; i++)
        ((volatile uint8_t *)result)[i] = 0; /* or the compiler calls memset */
    result->name = name;
    result->status = FIRMPROF_UNAVAILABLE;
}

#endif
