/* Two runs into one file on the device, drained by the main loop. */
#include <fcntl.h>
#include <semihosting.h>
#include <string.h>

#include "work.h"

/* The board's own cannot append. Its files are semihosting's, numbered from 3. */
int _open(const char *path, int flags, ...)
{
    uintptr_t mode = flags & O_APPEND ? 9 : 5;
    return board_semihost(1, (uintptr_t[]){(uintptr_t)path, mode, strlen(path)}) + 3;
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
