/* Inlined functions, in two callers that one call site reaches. */
#include <firmprof.h>

#include "apart.h"

#define INLINED static inline __attribute__((always_inline))

static volatile unsigned sum;

INLINED void innermost(void)
{
    sum++;
}

INLINED void middle(void)
{
    innermost();
    innermost();
}

APART void first(void)
{
    middle();
}

APART void second(void)
{
    innermost();
}

int main(void)
{
    static void (*const volatile choices[])(void) = {first, second, second, second};
    if (firmprof_start(1000) != 0)
        return 2;
    for (unsigned i = 0; i < 4000; i++)
        choices[i % 4]();
    return firmprof_stop();
}
