/* Two long phases, the second three times the first, on each core. */
#include <board.h>
#include <firmprof.h>

#ifndef TURNS
#define TURNS 1000000
#endif

static volatile unsigned sink;

__attribute__((noinline)) void brief(void)
{
    for (unsigned turn = 0; turn < TURNS; turn++)
        sink = turn;
}

__attribute__((noinline)) void lengthy(void)
{
    for (unsigned turn = 0; turn < 3 * TURNS; turn++)
        sink = turn;
}

static int work(void)
{
    int error = firmprof_start(1000);
    if (!error) {
        brief();
        lengthy();
    }
    return -error;
}

#if FIRMPROF_CORES > 1
static volatile bool finished;

static void second_core(void)
{
    finished = !work() && !firmprof_stop();
}
#endif

int main(void)
{
#if FIRMPROF_CORES > 1
    board_start_core(second_core);
#endif
    int status = work();
#if FIRMPROF_CORES > 1
    while (!finished)
        board_sleep();
#endif
    return status ? status : firmprof_stop();
}
