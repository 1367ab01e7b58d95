/* No counters: cycles come from the sampling timer. */
#ifndef FIRMPROF_ARCH_OTHER_COUNTERS_H
#define FIRMPROF_ARCH_OTHER_COUNTERS_H

#include "../../contract/counters.h"

#define FIRMPROF_SLOTS 1
#define FIRMPROF_CODE_CYCLES 0u
#define FIRMPROF_CODE_INSTRUCTIONS 1u
#define FIRMPROF_EVENTS(EVENT)

FIRMPROF_INLINE bool firmprof_slot_open(unsigned slot, uint32_t code, uint32_t filter)
{
    (void)slot;
    (void)code;
    (void)filter;
    return false;
}

FIRMPROF_INLINE void firmprof_slot_close(unsigned slot, uint32_t held)
{
    (void)slot;
    (void)held;
}

FIRMPROF_INLINE uint32_t firmprof_slot_read(unsigned slot)
{
    (void)slot;
    return 0;
}

FIRMPROF_INLINE uint32_t firmprof_slot_wraps(unsigned slot, uint32_t known)
{
    (void)slot;
    return known;
}

#endif
