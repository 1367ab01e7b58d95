/* The load, sampled by the library. With FREEZE, its flight recorder stops after a while. */
#include <firmprof.h>

#include "load.h"

int main(void)
{
    firmprof_start(200);
    for (unsigned round = 0;; round++) {
        level1();
#ifdef FREEZE
        if (round == 2000)
            firmprof_freeze();
#else
        firmprof_poll();
#endif
    }
}
