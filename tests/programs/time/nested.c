/* A handler takes 20% of the time, another that can interrupt it 10%, and the background the rest.
 */
#include "../spin.h"

static volatile uint32_t outer_runs;

FRAME static void outer_handler(void)
{
    work(600);
    outer_runs++;
}

FRAME static void inner_handler(void)
{
    work(113);
}

FRAME static void background(void)
{
    while (outer_runs < 600)
        work(100);
}

int main(void)
{
    calibrate();
    board_timer(0, 3000, outer_handler);
    board_timer(1, 1130, inner_handler);
    start_sampling(1000);
    background();
    return firmprof_stop();
}
