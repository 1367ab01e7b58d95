/* Work of a known length, for programs whose profile is known beforehand. */
#pragma once

#include <board.h>
#include <firmprof.h>
#include <stdlib.h>

/* A function that keeps its name and its frame on the stack, whatever the optimiser would like. */
#define FRAME __attribute__((noinline, used))
#define NO_TAIL_CALL() __asm__ volatile("" ::: "memory")

static uint32_t spins_a_millisecond;

FRAME static void spin(uint32_t count)
{
    while (count--)
        __asm__ volatile("nop\n\tnop\n\tnop\n\tnop");
}

/* CPU time: an interrupt makes it end later. */
__attribute__((always_inline)) static inline void work(uint32_t microseconds)
{
    spin(microseconds * spins_a_millisecond / 1000);
    NO_TAIL_CALL();
}

static inline void calibrate(void)
{
    const uint32_t count = 100000, began = board_microseconds();
    spin(count);
    spins_a_millisecond = count * 1000 / (board_microseconds() - began);
}

static inline void start_sampling(uint32_t rate)
{
    if (firmprof_start(rate) != 0)
        exit(2);
}

static inline uint32_t next_random(uint32_t *state)
{
    *state ^= *state << 13;
    *state ^= *state >> 17;
    return *state ^= *state << 5;
}
