/* A source that reads a port, and opens it again when it goes away. */
#pragma once

#include "input/link/port.h"
#include "input/link/receiver.h"

#define OUTAGE_SERVER_SECONDS 10

/* Waits for a link to come back. */
typedef struct {
    double patience; /* seconds */
    int64_t since;   /* when the link went, or 0 */
} Outage;

/* Lets --reconnect override the patience. */
bool outage_configure(Outage *outage, const Capture *capture, GError **error);

/* Reports the outage, and sleeps for a step. Returns false once the patience is spent. */
bool outage_wait(Outage *outage, Capture *capture, const char *link);

typedef struct {
    Capture *capture;
    const char *name;
    Port *(*connect)(Capture *capture, GError **error);
    Port *port; /* NULL during an outage */
    Outage outage;
    Receiver *receiver;
} Cable;

/* Completes `cable`, whose port is open and whose receiver is not set. */
Cable *cable_new(Cable cable, Origin origin, GError **error);

SourceStep cable_step(void *self, GError **error);
bool cable_finish(void *self, GError **error);
void cable_free(void *self);
