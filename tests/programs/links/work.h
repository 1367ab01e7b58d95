/* Deep, changing stacks, which cost a link many bytes a sample. */
#pragma once

#include <board.h>
#include <firmprof.h>

#define KEPT __attribute__((noipa))

static volatile uint32_t sink;

KEPT static void descend(uint32_t path, unsigned depth)
{
    if (!depth)
        for (unsigned i = 0; i < 200; i++)
            sink++;
    else if (path & 1)
        descend(path >> 1, depth - 1), sink += 1;
    else
        descend(path >> 1, depth - 1), sink ^= 2;
}

static inline __attribute__((always_inline)) void work(uint32_t microseconds, unsigned depth)
{
    static uint32_t path = 1;
    for (uint32_t start = board_microseconds(); board_microseconds() - start < microseconds;)
        descend((path = path * 1664525 + 1013904223) >> 8, depth);
    sink++;
}

static inline __attribute__((always_inline)) void rest(uint32_t microseconds)
{
    for (uint32_t start = board_microseconds(); board_microseconds() - start < microseconds;)
        board_sleep();
    sink++;
}
