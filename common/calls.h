/* The note that carries call counts. docs/call-counts.md describes it.
 *
 *   flags; the calls that the run had sent or dropped before this note, as low and high word;
 *   then, for each arc:
 *     calls; callee, from the note's previous callee or 0; call site, from the callee;
 *     and with FIRMPROF_CALLS_PLACES the hook's return address, from the callee
 *
 * Every number is a varint, and every difference is folded to keep it short. Addresses are as the
 * CPU holds them. An arc may come any number of times: its counts add up. */
#ifndef FIRMPROF_COMMON_CALLS_H
#define FIRMPROF_COMMON_CALLS_H

#include <stdint.h>

#include "inline.h"

enum {
    FIRMPROF_CALLS_LAST = 1, /* the run has stopped, and no count is left on the device */
    /* From -finstrument-functions, which also counts inlined functions but gives them the call
     * site of the function around them. Only the hook's own place tells their caller. */
    FIRMPROF_CALLS_PLACES = 2
};

FIRMPROF_INLINE uint32_t firmprof_fold(uint32_t difference)
{
    return difference << 1 ^ -(difference >> 31);
}

FIRMPROF_INLINE uint32_t firmprof_unfold(uint32_t folded)
{
    return folded >> 1 ^ -(folded & 1);
}

#endif
