/* Makes its calls, idles, and loses power with the run still going. */
#include <board.h>
#include <firmprof.h>
#include <runtime.h>

#include "web.h"

int main(void)
{
    if (firmprof_start(RATE) != 0)
        return 2;
    weave(20);
    for (uint32_t began = board_microseconds(); board_microseconds() - began < IDLE_MS * 1000;)
        board_sleep();
    board_exit(0);
}
