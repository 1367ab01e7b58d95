/* 20% in flash, 30% in RAM that start-up fills from flash, and 50% in a third, distant memory. */
#include "../spin.h"

#define LOOP(name, turns)                                                                          \
    static void name(void)                                                                         \
    {                                                                                              \
        for (int i = 0; i < (turns); i++)                                                          \
            __asm__ volatile("nop");                                                               \
    }

FRAME LOOP(in_flash, 2000) BOARD_RAM_FUNCTION LOOP(in_ram, 3000) FRAME
    __attribute__((section(".distant"))) LOOP(in_distant, 5000)

        int main(void)
{
    start_sampling(4000);
    for (int i = 0; i < 700; i++) {
        in_flash();
        in_ram();
        in_distant();
    }
    return firmprof_stop();
}
