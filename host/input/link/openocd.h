/* A client of OpenOCD's Tcl server. */
#pragma once

#include "input/link/memory.h"

#define OPENOCD_ADDRESS "localhost:6666"

typedef struct OpenOcd OpenOcd;

OpenOcd *openocd_connect(const char *address, GError **error);
void openocd_free(OpenOcd *openocd);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OpenOcd, openocd_free)

/* Runs a Tcl script and returns its result, or NULL with OpenOCD's own message. */
char *openocd_run(OpenOcd *openocd, GError **error, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* False once the server has left or stopped answering. */
bool openocd_connected(const OpenOcd *openocd);

/* The current target's memory, reached without halting it. */
TargetMemory openocd_memory(OpenOcd *openocd, bool big_endian);
