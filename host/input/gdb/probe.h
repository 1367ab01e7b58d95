/* A target behind one GDB server, or one for each core: halted at random moments, all at once. */
#pragma once

#include "input/gdb/pace.h"
#include "input/gdb/registers.h"

typedef struct {
    Remote *remote;
    char *thread;
    Layout layout;
} ProbeCore;

typedef struct {
    Capture *capture;
    GPtrArray *remotes;
    GArray *cores; /* ProbeCore */
    Pace pace;
    unsigned own_stops; /* in a row */
} Probe;

/* Takes --gdb and --rate, refuses an ELF that the target does not run, and leaves it running. */
Probe *probe_open(Capture *capture, GError **error);

/* Leaves the target running. */
void probe_free(Probe *probe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Probe, probe_free)

/* Waits for a step at most. If a halt is then due, calls `look` while every core is halted, and
 * sets *looked unless the connection failed meanwhile. */
SourceStep probe_step(Probe *probe, void (*look)(void *data), void *data, bool *looked,
                      GError **error);
