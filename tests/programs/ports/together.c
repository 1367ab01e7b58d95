/* Two cores leave a barrier straight into firmprof_start. */
#include "../spin.h"

static volatile unsigned arrived[2], finished;

static void run(unsigned core)
{
    arrived[core] = 1;
    while (!arrived[!core])
        ;
    start_sampling(1000);
    /* Each sample wakes the core. A busy host could let any fixed time pass without one. */
    for (unsigned i = 0; i < 30; i++)
        board_sleep();
    firmprof_stop();
}

static void second(void)
{
    run(1);
    finished = 1;
}

int main(void)
{
    board_start_core(second);
    run(0);
    while (!finished)
        ;
    return 0;
}
