/* Writes the stream to a NuttX device or file. It uses no descriptor, since those are each task's.
 */
#ifndef FIRMPROF_OS_NUTTX_OUTPUT_H
#define FIRMPROF_OS_NUTTX_OUTPUT_H

#include <fcntl.h>
#include <limits.h>
#include <nuttx/fs/fs.h>
#include <nuttx/mutex.h>
#include <string.h>

#include "../../contract/transport.h"
#include "command.h"

#define FIRMPROF_TRANSPORT_BLOCKS 1
#define FIRMPROF_TRANSPORT_FLUSHES 1
#ifdef CONFIG_FIRMPROF_TEXT
#define FIRMPROF_TRANSPORT_LINES 1
#endif

static mutex_t firmprof_output_lock = NXMUTEX_INITIALIZER;

static struct {
    char path[PATH_MAX];
    struct file file;
    bool open;
    bool continues; /* later runs add to the file, until a path is set again */
} firmprof_output;

FIRMPROF_FUNCTION int firmprof_set_output(const char *path)
{
    if (strlen(path) >= sizeof firmprof_output.path)
        return FIRMPROF_ERROR_ARGUMENT;
    nxmutex_lock(&firmprof_output_lock);
    bool busy = firmprof_output.open;
    if (!busy) {
        memcpy(firmprof_output.path, path, strlen(path) + 1);
        firmprof_output.continues = false;
    }
    nxmutex_unlock(&firmprof_output_lock);
    return busy ? FIRMPROF_ERROR_RUNNING : FIRMPROF_OK;
}

FIRMPROF_FUNCTION static bool firmprof_output_ensure_open(void)
{
    if (!firmprof_output.open) {
        const char *path = *firmprof_output.path ? firmprof_output.path : CONFIG_FIRMPROF_OUTPUT;
        const int flags = O_WRONLY | O_CREAT | O_APPEND;
        firmprof_output.open = file_open(&firmprof_output.file, path, flags, 0644) >= 0;
    }
    return firmprof_output.open;
}

FIRMPROF_INLINE bool firmprof_transport_open(void)
{
    nxmutex_lock(&firmprof_output_lock);
    bool open = firmprof_output_ensure_open();
    nxmutex_unlock(&firmprof_output_lock);
    return open;
}

/* What cannot be written, as on a full disk, is dropped: the host counts the gap. */
FIRMPROF_INLINE size_t firmprof_transport_send(const uint8_t *bytes, size_t size)
{
    nxmutex_lock(&firmprof_output_lock);
    ssize_t taken = 0;
    if (firmprof_output_ensure_open()) {
        /* Only now, so that a start which fails leaves the last capture alone. */
        if (!firmprof_output.continues)
            file_truncate(&firmprof_output.file, 0);
        firmprof_output.continues = true;
        taken = file_write(&firmprof_output.file, bytes, size);
    }
    nxmutex_unlock(&firmprof_output_lock);
    return taken > 0 ? (size_t)taken : size;
}

FIRMPROF_INLINE void firmprof_transport_flush(void)
{
    nxmutex_lock(&firmprof_output_lock);
    if (firmprof_output.open)
        file_close(&firmprof_output.file);
    firmprof_output.open = false;
    nxmutex_unlock(&firmprof_output_lock);
}

#endif
