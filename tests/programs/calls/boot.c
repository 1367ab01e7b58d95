/* Instrumented start-up code runs before RAM is cleared. Here RAM is made garbage again. */
#include <firmprof.h>
#include <string.h>

#include "web.h"

extern char __bss_start[], __bss_end[];

int main(void)
{
    static char saved[32768] __attribute__((section(".data")));
    size_t size = (size_t)(__bss_end - __bss_start);
    if (size > sizeof saved)
        return 3;
    memcpy(saved, __bss_start, size);
    uint32_t noise = 1;
    for (unsigned boot = 0; boot < 8; boot++) {
        for (size_t i = 0; i < size; i++)
            __bss_start[i] = (char)(boot ? (noise = noise * 1664525 + 1013904223) >> 24 : 0xFF);
        weave(1);
    }
    memcpy(__bss_start, saved, size);

    /* Nor does anything count between runs. */
    for (unsigned run = 0; run < 2; run++) {
        weave(7);
        if (firmprof_start(1000) != 0)
            return 2;
        weave(10);
        firmprof_stop();
    }
    return 0;
}
