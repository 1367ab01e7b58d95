/* A console that turns LF into CRLF and carries a log, whose lines the stream cuts into. Both an
 * interrupt and the main loop drain the ring: by firmprof_poll, or with PULL by firmprof_read. */
#include <stdio.h>

#include "work.h"

#define LINES 200

static void put(const char *text, size_t size)
{
    for (; size--; text++) {
        while (*text == '\n' && !board_uart_put('\r'))
            continue;
        while (!board_uart_put((uint8_t)*text))
            continue;
    }
}

static size_t write_line(void *context, const void *line, size_t size)
{
    firmprof_poll(); /* must do nothing here */
    static unsigned offers;
    if (++offers % 3 == 0)
        return (size_t)-1;
    put(line, size);
    return context ? size : 0;
}

static void drain(void)
{
#ifdef PULL
    char buffer[PULL];
    for (size_t size; (size = firmprof_read(buffer, sizeof buffer));)
        put(buffer, size);
#else
    firmprof_poll();
#endif
}

int main(void)
{
#ifndef PULL
    firmprof_set_writer(write_line, "context");
    board_timer(0, 700, drain);
#endif
    firmprof_start(1000);
    for (unsigned number = 0; number < LINES; number++) {
        char text[40];
        size_t size = (size_t)snprintf(text, sizeof text, "\x1B[32mlog line %u\x1B[0m\n", number);
        for (size_t i = 0; i < size; i++) {
            uint32_t mask = board_mask();
            put(text + i, 1);
            board_unmask(mask);
            work(200, 6);
            drain();
        }
    }
    firmprof_stop();
    do
        drain();
    while (firmprof_poll());
#ifdef STAY /* a pseudo-terminal loses what is unread when QEMU leaves */
    board_timer(0, 0, NULL);
    put("done\n", 5);
    for (;;)
        board_sleep();
#endif
    return 0;
}
