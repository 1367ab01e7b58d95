/* The link takes nothing during the first half of the work. */
#include <board.h>
#include <firmprof.h>
#include <stdbool.h>
#include <stdio.h>

#include "web.h"

static bool connected;

static size_t write_to_uart(void *context, const void *bytes, size_t size)
{
    size_t taken = 0;
    (void)context;
    while (connected && taken < size && board_uart_put(((const uint8_t *)bytes)[taken]))
        taken++;
    return taken;
}

int main(void)
{
    firmprof_set_writer(write_to_uart, NULL);
    if (firmprof_start(1000) != 0)
        return 2;
    uint32_t began = board_microseconds();
    weave(20);
    printf("%lu ms\n", (unsigned long)(board_microseconds() - began) / 1000);
    connected = true;
    firmprof_poll();
    weave(20);
    return firmprof_stop();
}
