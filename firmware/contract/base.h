/* What every file of the library starts from. */
#ifndef FIRMPROF_CONTRACT_BASE_H
#define FIRMPROF_CONTRACT_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "../../common/inline.h"
#include "../include/firmprof.h"
#include "../include/firmprof_options.h"

/* Every function of the library is FIRMPROF_INLINE or carries one of these two. */
#define FIRMPROF_FUNCTION __attribute__((no_instrument_function))
#define FIRMPROF_IN_SAMPLER                                                                        \
    __attribute__((no_instrument_function, noinline, section(FIRMPROF_SAMPLER_SECTION)))

#define FIRMPROF_REGISTER(address) (*(volatile uint32_t *)(uintptr_t)(address))

FIRMPROF_INLINE uint32_t firmprof_little_endian(uint32_t word)
{
    return __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap32(word) : word;
}

#endif
