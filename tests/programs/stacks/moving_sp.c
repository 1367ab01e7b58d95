/* Allocates on the stack after a call so deep that a windowed CPU has spilled the caller. */
#include "../spin.h"

FRAME static void descend(unsigned levels)
{
    if (levels)
        descend(levels - 1);
    NO_TAIL_CALL();
}

FRAME static void allocate(unsigned bytes)
{
    descend(8);
    char *room = __builtin_alloca(bytes);
    __asm__ volatile("" : : "r"(room) : "memory");
    descend(1);
    NO_TAIL_CALL();
}

int main(void)
{
    start_sampling(10000);
    for (unsigned round = 0; round < 10000; round++)
        allocate(16 + round % 64);
    return firmprof_stop();
}
