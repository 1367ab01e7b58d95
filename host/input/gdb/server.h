/* Getting from an address to a halted target, whichever server is there. */
#pragma once

#include "input/gdb/remote.h"

/* Stands for the address of the one Black Magic Probe that is plugged in. */
#define SERVER_BLACK_MAGIC "/dev/serial/by-id/*Black_Magic_Probe*-if00"

/* HOST:PORT, or a serial device, whose name may hold wildcards. */
Port *server_open(const char *address, GError **error);

/* Agrees on the protocol's options, and attaches if the server needs that. */
void server_greet(Remote *remote, bool serial);

/* The ids of the threads that are cores; one empty id if there is no need to select any. */
GPtrArray *server_cores(Remote *remote);

/* One file of the target description, or NULL. */
char *server_description(Remote *remote, const char *name);

bool server_is_serial(const char *address);
