/* Functions of a known number of instructions. */
#pragma once

#define NOP_FUNCTION(name, count)                                                                  \
    __attribute__((noinline, unused)) static void name(void *unused)                               \
    {                                                                                              \
        (void)unused;                                                                              \
        NOP_RUN(count);                                                                            \
    }
#define NOP_RUN(count) __asm__ volatile(".rept " #count "\n\tnop\n\t.endr")
