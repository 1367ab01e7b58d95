/* Alternates deep work (30%), shallow work (20%) and sleep (50%). */
#include "work.h"

#ifndef RATE
#define RATE 1000
#endif
#ifndef ROUNDS
#define ROUNDS 8
#endif
#ifndef PHASE_US
#define PHASE_US 60000
#endif
#ifndef SLEEP_US
#define SLEEP_US (5 * PHASE_US)
#endif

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
    rest(SLEEP_US);
}

#if FIRMPROF_CORES > 1
static volatile int second_done;

KEPT void second_core(void)
{
    firmprof_start(RATE);
    for (unsigned round = 0; round < ROUNDS; round++)
        work(8 * PHASE_US, 6);
    firmprof_stop();
    second_done = 1;
}
#endif

int main(void)
{
    if (firmprof_start(RATE) != 0)
        return 1;
#if FIRMPROF_CORES > 1
    board_start_core(second_core);
#endif
    for (unsigned round = 0; round < ROUNDS; round++) {
        deep_phase();
        shallow_phase();
        idle_phase();
    }
#if FIRMPROF_CORES > 1
    while (!second_done)
        board_sleep();
#endif
    return firmprof_stop();
}
