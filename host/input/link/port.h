/* A connection that carries bytes: a serial port, a TCP socket or an open file. */
#pragma once

#include "base/error.h"

typedef struct Port Port;

/* Eight bits, no parity, no flow control. Leaves DTR and RTS alone, also when closed. */
Port *port_open_serial(const char *device, unsigned baud, GError **error);

/* HOST:PORT, :PORT or PORT, the last two on this machine. Sets TCP_NODELAY. */
Port *port_open_tcp(const char *address, GError **error);

/* "-" is standard input. */
Port *port_open_file(const char *path, GError **error);

void port_close(Port *port);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Port, port_close)

#define PORT_CLOSED (-1)

/* Waits up to `timeout_ms` for the first byte. Returns the bytes read, which is 0 if none came or a
 * signal did, or PORT_CLOSED. */
gssize port_read(Port *port, void *buffer, size_t size, int timeout_ms);

/* False if the connection is gone. */
bool port_write(Port *port, const void *bytes, size_t size);

/* Resets the board on a serial port, by a pulse of RTS and DTR. */
bool port_reset_board(Port *port, GError **error);
