/* Overfills the table from the main loop, from an interrupt and, if there is one, a second core. */
#include <board.h>
#include <firmprof.h>
#include <firmprof_options.h>

#include "web.h"

#ifndef ROUNDS
#define ROUNDS 20
#endif
#define TICKS 10

static volatile unsigned ticks, other_core_done = FIRMPROF_CORES == 1;

APART void tick(void)
{
    if (ticks < TICKS) {
        hub_3();
        ticks++;
    }
}

APART void other_core(void)
{
    firmprof_start(1000);
    weave(ROUNDS);
    firmprof_stop();
    other_core_done = 1;
}

int main(void)
{
    if (firmprof_start(1000) != 0)
        return 2;
#if FIRMPROF_CORES > 1
    board_start_core(other_core);
#endif
    board_timer(0, 9000, tick);
    weave(ROUNDS);
    while (ticks < TICKS || !other_core_done)
        board_sleep();
    board_timer(0, 0, NULL);
    return firmprof_stop();
}
