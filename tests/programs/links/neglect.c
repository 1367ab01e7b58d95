/* Nobody drains the ring for a long while, across several runs; then all is sent. */
#include "work.h"

static size_t write_all(void *context, const void *bytes, size_t size)
{
    (void)context;
    return board_uart_put(*(const uint8_t *)bytes) && size;
}

static void flush(void)
{
    firmprof_set_writer(write_all, NULL);
    while (firmprof_poll())
        continue;
    firmprof_set_writer(NULL, NULL);
}

int main(void)
{
    for (unsigned run = 0; run < 3; run++) {
        firmprof_start(1000);
        work(300000, 24);
        rest(5000000);
        if (run == 2)
            flush();
        firmprof_stop();
    }
    flush();
    return 0;
}
