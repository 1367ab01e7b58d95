/* Sleeps for half a second, in steps, and ends. */
#include <board.h>

static volatile unsigned ticks;

static void tick(void)
{
    ticks++;
}

int main(void)
{
    board_timer(0, 10000, tick);
    while (ticks < 50)
        board_sleep();
    return 0;
}
