/* Known shares of a known time, for any sampling timer. Prints how long the run took. */
#include <stdio.h>

#include "../spin.h"

#ifndef RATE
#define RATE 1000
#endif
#ifndef MASKED_US
#define MASKED_US 20000
#endif
#ifndef ROUNDS
#define ROUNDS (200000 / MASKED_US)
#endif

FRAME static void heavy(void)
{
    for (int half = 0; half < 5; half++)
        work(MASKED_US / 2);
}

FRAME static void light(void)
{
    for (int half = 0; half < 3; half++)
        work(MASKED_US / 2);
}

FRAME static void masked(void)
{
    uint32_t state = board_mask();
    work(MASKED_US);
    board_unmask(state);
    work(0);
}

int main(void)
{
    calibrate();
#ifdef TAKE_THE_TIMER
    TAKE_THE_TIMER;
#endif
    /* A timer must be fit for a second run. */
    int error = firmprof_start(RATE);
    if (error)
        return -error;
    firmprof_stop();
    work(3000);

    start_sampling(RATE);
    uint32_t began = board_microseconds();
    for (unsigned round = 0; round < ROUNDS; round++) {
        heavy();
        masked();
        light();
    }
    uint32_t took = board_microseconds() - began;
    firmprof_stop();
    work(100000);
    printf("%lu\n", (unsigned long)took);
    return 0;
}
