/* Two runs into one file on the device, drained by the main loop. */
#include "work.h"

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
