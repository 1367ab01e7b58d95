/* Writes the stream to a file on the debugger's machine. The core halts for each packet anyway, so
 * the sampler sends them itself. */
#ifndef FIRMPROF_TRANSPORT_SEMIHOSTING_H
#define FIRMPROF_TRANSPORT_SEMIHOSTING_H

#include "../contract/transport.h"
#include "opening.h"

#ifndef FIRMPROF_ARCH_SEMIHOSTING
#error "this CPU has no semihosting: choose another FIRMPROF_TRANSPORT"
#endif
#include FIRMPROF_ARCH_SEMIHOSTING

/* The file, relative to where the debug server runs. Evaluated only if a debugger answers. */
#ifndef FIRMPROF_FILE_NAME
#define FIRMPROF_FILE_NAME "firmprof.raw"
#endif

#define FIRMPROF_TRANSPORT_IN_SAMPLER 1
#define FIRMPROF_TRANSPORT_IMMEDIATE 1

enum {
    FIRMPROF_SYS_OPEN = 0x01,
    FIRMPROF_SYS_WRITE = 0x05,
    FIRMPROF_SYS_ERRNO = 0x13,
    FIRMPROF_OPEN_WRITE_BINARY = 5
};

/* Opened once, so that later runs and other cores add to the same file. */
static int32_t firmprof_host_file = -1;

FIRMPROF_IN_SAMPLER static int32_t firmprof_host_call(uint32_t operation, const uint32_t *arguments)
{
    return firmprof_semihost(operation, arguments);
}

FIRMPROF_INLINE bool firmprof_transport_open(void)
{
    uint32_t mask = firmprof_opening_begin();
    if (firmprof_host_file < 0 && firmprof_host_call(FIRMPROF_SYS_ERRNO, NULL) != -1) {
        const char *name = FIRMPROF_FILE_NAME;
        uint32_t arguments[3] = {(uint32_t)(uintptr_t)name, FIRMPROF_OPEN_WRITE_BINARY, 0};
        while (name[arguments[2]])
            arguments[2]++;
        firmprof_host_file = firmprof_host_call(FIRMPROF_SYS_OPEN, arguments);
    }
    firmprof_opening_end(mask);
    return firmprof_host_file >= 0;
}

/* A packet that fails, as when the debugger has left, is dropped: the host counts the gap. */
FIRMPROF_INLINE size_t firmprof_transport_send(const uint8_t *bytes, size_t size)
{
    const uint32_t arguments[3] = {(uint32_t)firmprof_host_file, (uint32_t)(uintptr_t)bytes, size};
    firmprof_host_call(FIRMPROF_SYS_WRITE, arguments);
    return size;
}

#endif
