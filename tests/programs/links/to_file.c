/* Two runs into one file on the device, drained by the main loop. */
#include <fcntl.h>
#include <semihosting.h>
#include <string.h>

#include "work.h"

enum {
    SYS_SEEK = 0x0A,
    SYS_FLEN = 0x0C,
    UPDATE = 3,
    REPLACE = 5,
    FIRST_FILE = 3
};

/* Neither the board's own nor QEMU's semihosting can append, so this seeks. */
int _open(const char *path, int flags, ...)
{
    uintptr_t mode = flags & O_APPEND ? UPDATE : REPLACE;
    uintptr_t file = board_semihost(SYS_OPEN, (uintptr_t[]){(uintptr_t)path, mode, strlen(path)});
    board_semihost(SYS_SEEK, (uintptr_t[]){file, board_semihost(SYS_FLEN, &file)});
    return (int)file + FIRST_FILE;
}

int main(void)
{
    for (unsigned run = 0; run < 2; run++) {
        if (firmprof_start(1000) != 0)
            return 1;
        for (unsigned i = 0; i < 200; i++) {
            work(5000, 10);
            firmprof_poll();
        }
        firmprof_stop();
    }
    return 0;
}
