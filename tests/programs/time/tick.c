/* Each 1 ms tick wakes WORK_US of work; the rest is sleep. With TICKLESS, the sleep is entered with
 * interrupts masked, as an RTOS does it. */
#include "../spin.h"

#ifndef TICK_US
#define TICK_US 1000
#endif

static volatile uint32_t ticks;

static void tick(void)
{
    ticks++;
}

FRAME static void tick_work(void)
{
    work(WORK_US);
}

FRAME static void idle(void)
{
#ifdef TICKLESS
    uint32_t state = board_mask();
    board_sleep();
    board_unmask(state);
#else
    board_sleep();
#endif
}

int main(void)
{
    calibrate();
    board_timer(0, TICK_US, tick);
    start_sampling(RATE);
    for (uint32_t served = 0; served < TICKS; served++) {
        while (ticks == served)
            idle();
        tick_work();
    }
    return firmprof_stop();
}
