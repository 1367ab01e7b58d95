/* Code and a kernel's types for any CPU. It is never run: the fuzzer plays the target. */
#include "blocks.h"
#include "load.h"

void start(void)
{
    for (;;)
        level1();
}
