/* Says through the UART what firmprof_start answers, and whether interrupts still work after it. */
#include "../spin.h"

static volatile unsigned ticks;

static void tick(void)
{
    ticks++;
}

int main(void)
{
    int error = firmprof_start(1000);
    board_timer(0, 100, tick);
    while (ticks < 3)
        ;
    board_uart_put((uint8_t)('0' - error));
    return 0;
}
