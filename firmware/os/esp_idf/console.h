/* The stream as lines of text among the log. */
#ifndef FIRMPROF_OS_ESP_IDF_CONSOLE_H
#define FIRMPROF_OS_ESP_IDF_CONSOLE_H

#include <stdio.h>
#include <unistd.h>

#include "../../contract/transport.h"

#ifdef CONFIG_ESP_CONSOLE_NONE
#error "firmprof's output is the console, but CONFIG_ESP_CONSOLE_NONE is set"
#endif

/* The SDK's driver would spin while the UART is full. It adds a carriage return. */
#ifdef CONFIG_ESP_CONSOLE_UART
#include "hal/uart_ll.h"
#define FIRMPROF_CONSOLE_ROOM uart_ll_get_txfifo_len(UART_LL_GET_HW(CONFIG_ESP_CONSOLE_UART_NUM))
#else
#define FIRMPROF_CONSOLE_ROOM SIZE_MAX
#endif

#define FIRMPROF_TRANSPORT_LINES 1
#define FIRMPROF_TRANSPORT_BLOCKS 1

FIRMPROF_INLINE bool firmprof_transport_open(void)
{
    return true;
}

/* Past the stream's buffer, which may hold half a line of the application's. */
FIRMPROF_INLINE size_t firmprof_transport_send(const uint8_t *bytes, size_t size)
{
    ssize_t taken = FIRMPROF_CONSOLE_ROOM > size ? write(fileno(stdout), bytes, size) : 0;
    return taken > 0 ? (size_t)taken : 0;
}

#endif
