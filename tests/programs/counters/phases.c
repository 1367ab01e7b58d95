/* Two long phases, the second three times the first, on each core. */
#include <board.h>
#include <firmprof.h>

#ifndef TURNS
#define TURNS 1000000
#endif

static volatile unsigned sink, finished;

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
    if (error)
        return -error;
    brief();
    lengthy();
    return firmprof_stop();
}

__attribute__((unused)) static void second_core(void)
{
    work();
    finished = 1;
}

int main(void)
{
#if FIRMPROF_CORES > 1
    board_start_core(second_core);
#else
    finished = 1;
#endif
    int status = work();
    while (!finished)
        ;
    return status;
}
