/* A thread of the program's own on the process stack, which is wherever STACK says. */
#include <stdlib.h>

#include "cortex_m.h"

#ifndef DEPTH
#define DEPTH 3
#endif

enum {
    STACK_BYTES = 8192
};

uint64_t static_stack[STACK_BYTES / 8];

FRAME static void descend(unsigned levels)
{
    if (levels)
        descend(levels - 1);
    work(levels ? 0 : 3000000);
}

FRAME static void thread(void)
{
#ifdef ROOTED
    FIRMPROF_ROOT();
#endif
    descend(DEPTH);
    exit(0);
}

__attribute__((naked)) static void enter(__attribute__((unused)) char *top,
                                         __attribute__((unused)) void (*entry)(void))
{
    __asm__ volatile("msr psp, r0\n\t"
                     "movs r0, #2\n\t"
                     "msr control, r0\n\t"
                     "isb\n\t"
                     "mov lr, r0\n\t"
                     "bx r1");
}

int main(void)
{
    firmprof_start(1000);
    enter((char *)(STACK) + STACK_BYTES, thread);
}
