#pragma once

#include <firmprof.h>

#define NOINLINE __attribute__((noinline))

/* Hides a value from the optimiser. */
static inline int opaque(int value)
{
    __asm__ volatile("" : "+r"(value));
    return value;
}

/* Links the library, and with it the table, but never samples. */
static inline void link_library(void)
{
    if (opaque(0))
        firmprof_start(1000);
}
