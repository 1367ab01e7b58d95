/* GCC splits `split` and `walk` after their first test, and inlines that test into some callers. */
#include "cortex_m.h"

#ifndef RATE
#define RATE 5000
#endif

volatile unsigned total;

#define BULK (work(100), total += 3, work(101), total ^= 5, work(102), total *= 7, work(103))

void split(unsigned wanted)
{
    if (!wanted)
        return;
    BULK, BULK, BULK, total++;
}

void walk(unsigned levels)
{
    if (!levels)
        return;
    walk(levels - 1);
    BULK, BULK, BULK, total++;
}

/* Its one piece is inlined back. */
static void rejoined(unsigned wanted)
{
    if (!wanted)
        return;
    BULK, BULK, BULK, total--;
}

void (*volatile by_pointer[])(unsigned) = {split, walk, rejoined};

FRAME static void direct(void)
{
    split(total | 1);
    split(total);
    walk(total ? 3 : 0);
    work(0);
}

int main(void)
{
    firmprof_start(RATE);
    for (unsigned round = 0; round < 100; round++) {
        direct();
        for (unsigned i = 0; i < 3; i++)
            by_pointer[i](3);
    }
    return firmprof_stop();
}
