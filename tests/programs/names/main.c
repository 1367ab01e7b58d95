/* Code to be named, never run: inlining, a clone, a static with a namesake, and dead functions. */
#include "names.h"

volatile int sink;

static inline __attribute__((always_inline)) void middle(int value)
{
    innermost(value);
    innermost(value * 3);
}

__attribute__((noinline)) static void helper(void)
{
    sink += 7;
}

__attribute__((noinline)) static void cloned(int unused, int count)
{
    (void)unused;
    while (sink < count)
        middle(sink);
}

void discarded_before(int count)
{
    for (int i = 0; i < count; i++) {
        middle(i);
        middle(i + count);
        middle(i * count);
        middle(i - count);
    }
}

__attribute__((noinline)) void work(int count)
{
    for (int i = 0; i < count; i++)
        middle(i);
    helper();
    cloned(1, 100);
}

void start(void)
{
    work(sink);
    other();
    halt();
}

void discarded_after(void)
{
    middle(sink);
}
