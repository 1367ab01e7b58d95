#include "loop.h"

__attribute__((noinline)) static void namesake(void)
{
    LOOP(2 * ROUNDS); /* other's */
}

void other(void)
{
    namesake();
}
