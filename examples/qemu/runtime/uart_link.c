/* Drains the binary and text transports through the UART, from timer 1. QEMU's UARTs are instant,
 * so this also plays a line of FIRMPROF_BOARD_BAUD, in emulated time, behind a small buffer. */
#include <stdlib.h>

#include "board.h"
#include "firmprof.h"

/* 0 leaves the draining to the program. */
#ifndef FIRMPROF_BOARD_BAUD
#define FIRMPROF_BOARD_BAUD 115200
#endif

#ifndef FIRMPROF_BOARD_POLL_US
#define FIRMPROF_BOARD_POLL_US 1000
#endif

#if FIRMPROF_BOARD_BAUD

/* In millionths of a bit. The buffer holds a line of text, and what is sent between two polls. */
#define BYTE_COST 10000000u
#define BUFFER_CREDIT (96ull * BYTE_COST + (uint64_t)FIRMPROF_BOARD_BAUD * FIRMPROF_BOARD_POLL_US)

#pragma weak firmprof_freeze

static size_t board_link_write(void *context, const void *bytes, size_t size)
{
    static uint64_t credit;
    static uint32_t last;
    (void)context;
    uint32_t now = board_microseconds();
    credit += (uint64_t)(now - last) * FIRMPROF_BOARD_BAUD;
    credit = credit < BUFFER_CREDIT ? credit : BUFFER_CREDIT;
    last = now;

    const uint8_t *next = bytes;
    size_t taken = 0;
    if (next[size - 1] == '\n' && size <= 96 && credit < (uint64_t)size * BYTE_COST)
        return 0;
    for (; taken < size && credit >= BYTE_COST; taken++, credit -= BYTE_COST)
        while (!board_uart_put(next[taken]))
            continue;
    return taken;
}

static void board_link_poll(void)
{
    firmprof_poll();
}

static void board_link_finish(void)
{
    if (firmprof_freeze)
        firmprof_freeze();
    firmprof_stop();
    while (firmprof_poll())
        continue;
}

__attribute__((constructor)) static void board_link_start(void)
{
    firmprof_set_writer(board_link_write, NULL);
    board_timer(1, FIRMPROF_BOARD_POLL_US, board_link_poll);
    atexit(board_link_finish);
}

#endif
