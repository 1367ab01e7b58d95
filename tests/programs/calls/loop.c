/* One small function, called again and again. */
#include <firmprof.h>

#ifndef CALLS
#define CALLS 1000000
#endif

static volatile unsigned sum;

__attribute__((noinline)) void add(unsigned term)
{
    sum += term;
}

int main(void)
{
    if (firmprof_start(1000) != 0)
        return 2;
    for (unsigned i = 0; i < CALLS; i++)
        add(i);
    firmprof_stop();
    return 0;
}
