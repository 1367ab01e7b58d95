/* The link is dead for the first minute. */
#include "work.h"

static size_t write_byte(void *context, const void *bytes, size_t size)
{
    (void)context;
    return size && board_uart_put(*(const uint8_t *)bytes);
}

static void drain(void)
{
    firmprof_poll();
}

int main(void)
{
    firmprof_start(1000);
    rest(60000000);
    firmprof_set_writer(write_byte, NULL);
    board_timer(0, 1000, drain);
    work(2000000, 4);
    firmprof_stop();
    while (firmprof_poll())
        continue;
    return 0;
}
