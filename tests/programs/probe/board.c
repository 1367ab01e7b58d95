/* The load on any board. A handler takes part of the time, and a second core runs another load. */
#include <board.h>

#include "load.h"

CALLER(service, spin(800))
CALLER(second_light, spin(1000))
CALLER(second_heavy, spin(3000))

FRAME static void second_main(void)
{
    for (;;) {
        second_light();
        second_heavy();
    }
}

int main(void)
{
#ifdef SECOND_CORE
    board_start_core(second_main);
#else
    board_timer(0, 1000, service);
#endif
    for (;;)
        level1();
}
