/* For programs that know only firmprof.h and the CPU. */
#pragma once

#include <firmprof.h>
#include <stdint.h>

#define FRAME __attribute__((noinline, used))
#define REGISTER(address) (*(volatile uint32_t *)(address))

FRAME static void spin(uint32_t count)
{
    while (count--)
        __asm__ volatile("nop\n\tnop\n\tnop\n\tnop");
}

static inline void work(uint32_t count)
{
    spin(count);
    __asm__ volatile("" ::: "memory");
}
