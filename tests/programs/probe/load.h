/* Endless work of known shares, counted in instructions, with nothing of firmprof in it. */
#pragma once

#include <stdint.h>

#define FRAME __attribute__((noinline, noipa, used))
#define NO_TAIL_CALL() __asm__ volatile("" ::: "memory")

FRAME static void spin(uint32_t count)
{
    while (count--)
        __asm__ volatile("nop\n\tnop\n\tnop\n\tnop");
}

#define CALLER(name, call)                                                                         \
    FRAME static void name(void)                                                                   \
    {                                                                                              \
        volatile uint32_t locals[8];                                                               \
        locals[0] = 0;                                                                             \
        call;                                                                                      \
        (void)locals[0];                                                                           \
    }

/* Two callers use one leaf 2:1. Under main and its caller, that is twelve frames. */
CALLER(heavy_caller, spin(2000))
CALLER(light_caller, spin(1000))
CALLER(level8, (heavy_caller(), light_caller()))
CALLER(level7, level8())
CALLER(level6, level7())
CALLER(level5, level6())
CALLER(level4, level5())
CALLER(level3, level4())
CALLER(level2, level3())
CALLER(level1, level2())
