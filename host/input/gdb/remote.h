/* A connection to a GDB server, in all-stop mode. Once anything has gone wrong with it, `failure`
 * says what, and every later call does nothing: so callers check once, after several calls. */
#pragma once

#include "input/gdb/wire.h"
#include "input/link/memory.h"
#include "input/link/port.h"

typedef struct {
    Port *port;
    char *address;
    GError *failure;
    bool exited;  /* the failure is that the target has gone, as when an emulator ends */
    bool running; /* and has not been asked to halt */
    bool acknowledges, has_vcont, is_pyocd;
    bool detaches; /* the target is to be left by `D`, not by resuming it */
    size_t largest_read;
    char thread[24]; /* whose registers are read; empty if the server has not said */

    /* Private. */
    Wire wire;
    GString *output, *last_packet;
    uint8_t input[4096];
    size_t input_at, input_size;
} Remote;

/* Takes the port. */
Remote *remote_new(Port *port, const char *address);

/* Leaves the target running, whatever has failed. */
void remote_free(Remote *remote);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Remote, remote_free)

void remote_fail(Remote *remote, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* The reply, valid until the next call. It is empty if the request is unsupported or failed. */
const char *remote_ask(Remote *remote, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Sends a request that a stop reply answers. False if the server has no such target. */
bool remote_ask_stop(Remote *remote, const char *request);

/* Runs a monitor command and appends what it prints to `output`. False if it failed. */
bool remote_monitor(Remote *remote, const char *command, GString *output);

/* Halting is in two steps, so that several servers can halt at once. */
void remote_interrupt(Remote *remote);
void remote_await_halt(Remote *remote);
void remote_resume(Remote *remote);

/* Deals with what the server has sent unasked. `running` is then false if the target has stopped.
 */
void remote_listen(Remote *remote);

void remote_select(Remote *remote, const char *thread);

/* False, without a failure, if the target cannot read there. */
bool remote_read(Remote *remote, uint32_t address, uint8_t *bytes, size_t size);

/* Reachable while the target is halted. */
TargetMemory remote_memory(Remote *remote, bool big_endian);
