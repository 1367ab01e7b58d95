#include "names.h"

__attribute__((noinline)) static void helper(void)
{
    sink -= 9;
}

__attribute__((noinline)) void other(void)
{
    helper();
    innermost(5);
}

__attribute__((noinline)) void halt(void)
{
    for (;;)
        innermost(1);
}
