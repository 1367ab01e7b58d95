/* The stream as it is, for a link of its own: through the application's writer or firmprof_read. */
#ifndef FIRMPROF_TRANSPORT_BINARY_H
#define FIRMPROF_TRANSPORT_BINARY_H

#include "../contract/transport.h"

#define FIRMPROF_TRANSPORT_READABLE 1

static struct {
    firmprof_writer *write;
    void *context;
} firmprof_application;

FIRMPROF_FUNCTION void firmprof_set_writer(firmprof_writer *writer, void *context)
{
    firmprof_application.context = context;
    firmprof_application.write = writer;
}

FIRMPROF_INLINE bool firmprof_transport_open(void)
{
    return true;
}

FIRMPROF_INLINE size_t firmprof_transport_send(const uint8_t *bytes, size_t size)
{
    firmprof_writer *write = firmprof_application.write;
    size_t taken = write ? write(firmprof_application.context, bytes, size) : 0;
    return taken <= size ? taken : 0; /* a driver's -1, passed on */
}

#endif
