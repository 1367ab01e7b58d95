/* Wraps the flight recorder many times, freezes it at a missed deadline, runs on, and dumps RAM. */
#include <stdio.h>

#include "work.h"

extern char __data_start[], __bss_end[];

KEPT void long_ago(void)
{
    work(2000000, 5);
}

KEPT void just_before(void)
{
    work(LEAD_US, 5);
}

KEPT void too_slow(void)
{
    work(20000, 5);
}

KEPT void afterwards(void)
{
    work(100000, 5);
}

#if FIRMPROF_CORES > 1
KEPT void second_core(void)
{
    firmprof_start(1000);
    for (;;)
        work(1000, 5);
}
#endif

int main(void)
{
    firmprof_start(1000);
#if FIRMPROF_CORES > 1
    board_start_core(second_core);
#endif
#ifdef TWO_WINDOWS
    just_before();
#endif
    firmprof_freeze();
    afterwards();
    firmprof_thaw();
    long_ago();
    just_before();
    too_slow();
    firmprof_freeze();
    afterwards();

    FILE *dump = fopen(DUMP, "wb");
    return !dump || !fwrite(__data_start, (size_t)(__bss_end - __data_start), 1, dump) ||
           fclose(dump);
}
