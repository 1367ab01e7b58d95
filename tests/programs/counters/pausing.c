/* 10% work and 90% tickless sleep, with a cycle count that stops while the core sleeps. */
#include "../spin.h"

#define CYCLES_A_MICROSECOND 25

static volatile uint32_t ticks, slept;

uint32_t faulty_cycles(void)
{
    return (board_microseconds() - slept) * CYCLES_A_MICROSECOND;
}

static void tick(void)
{
    ticks++;
}

FRAME static void tick_work(void)
{
    work(2000);
}

FRAME static void idle(void)
{
    uint32_t state = board_mask(), began = board_microseconds();
    board_sleep();
    slept += board_microseconds() - began;
    board_unmask(state);
}

int main(void)
{
    calibrate();
    board_timer(0, 20000, tick);
    start_sampling(1000);
    for (uint32_t served = 0; served < 200; served++) {
        while (ticks == served)
            idle();
        tick_work();
    }
    return firmprof_stop();
}
