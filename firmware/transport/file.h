/* Writes the stream to a file on the device, through the C library, in firmprof_poll. */
#ifndef FIRMPROF_TRANSPORT_FILE_H
#define FIRMPROF_TRANSPORT_FILE_H

#include <stdio.h>

#include "../contract/transport.h"

/* The first run after a boot replaces the file, and later runs add to it. */
#ifndef FIRMPROF_FILE_NAME
#define FIRMPROF_FILE_NAME "firmprof.raw"
#endif

/* The most that a reset can cost: many file systems keep only what a close has committed. */
#ifndef FIRMPROF_FILE_COMMIT_BYTES
#define FIRMPROF_FILE_COMMIT_BYTES 16384
#endif

#define FIRMPROF_TRANSPORT_BLOCKS 1
#define FIRMPROF_TRANSPORT_FLUSHES 1

static struct {
    FILE *stream;
    size_t uncommitted;
    bool created;
} firmprof_file;

FIRMPROF_INLINE bool firmprof_transport_open(void)
{
    if (!firmprof_file.created) {
        FILE *stream = fopen(FIRMPROF_FILE_NAME, "wb");
        firmprof_file.created = stream && fclose(stream) == 0;
    }
    return firmprof_file.created;
}

FIRMPROF_INLINE void firmprof_transport_flush(void)
{
    if (firmprof_file.stream)
        fclose(firmprof_file.stream);
    firmprof_file.stream = NULL;
    firmprof_file.uncommitted = 0;
}

FIRMPROF_INLINE size_t firmprof_transport_send(const uint8_t *bytes, size_t size)
{
    if (!firmprof_file.stream)
        firmprof_file.stream = fopen(FIRMPROF_FILE_NAME, "ab");
    size_t taken = firmprof_file.stream ? fwrite(bytes, 1, size, firmprof_file.stream) : 0;
    firmprof_file.uncommitted += taken;
    if (taken < size || firmprof_file.uncommitted >= FIRMPROF_FILE_COMMIT_BYTES)
        firmprof_transport_flush();
    return taken;
}

#endif
