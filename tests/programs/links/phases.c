/* Alternates deep, changing stacks, which cost the link many bytes a sample, with cheap idling. */
#include <board.h>
#include <firmprof.h>

#ifndef RATE
#define RATE 1000
#endif
#ifndef ROUNDS
#define ROUNDS 8
#endif
#ifndef PHASE_US
#define PHASE_US 60000
#endif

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
}

KEPT void deep_phase(void)
{
    work(3 * PHASE_US, 24);
}

KEPT void shallow_phase(void)
{
    work(2 * PHASE_US, 4);
}

KEPT void idle_phase(void)
{
    for (uint32_t start = board_microseconds(); board_microseconds() - start < 5 * PHASE_US;)
        board_sleep();
}

int main(void)
{
    if (firmprof_start(RATE) != 0)
        return 1;
    for (unsigned round = 0; round < ROUNDS; round++) {
        deep_phase();
        shallow_phase();
        idle_phase();
    }
    return firmprof_stop();
}
