/* Costs known by line: the tests find the lines by their comments. */
#include <firmprof.h>

#include "loop.h"

void other(void);

__attribute__((noinline)) void two_loops(void)
{
    LOOP(3 * ROUNDS); /* long */
    LOOP(ROUNDS);     /* short */
}

__attribute__((always_inline)) static inline void inlined(void)
{
    LOOP(ROUNDS); /* inlined */
}

__attribute__((noinline)) static void namesake(void)
{
    LOOP(ROUNDS); /* main's */
    inlined();    /* inlining */
}

/* Always called with one constant, so GCC makes a clone. */
__attribute__((noinline)) static void cloned(unsigned rounds)
{
    LOOP(rounds); /* cloned */
    inlined();
}

int main(void)
{
    if (firmprof_start(5000) != FIRMPROF_OK)
        return 2;
    for (unsigned i = 0; i < 10; i++) {
        two_loops(); /* call */
        namesake();
        cloned(ROUNDS);
        other();
    }
    return firmprof_stop();
}
