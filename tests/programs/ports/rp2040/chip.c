/* As much of an RP2040 board as timer.c needs. Like the SDK, it moves the vector table to RAM. */
#include <string.h>

#include "board.h"
#include "cortex_m.h"
#include "firmprof.h"

CHIP_VECTORS = {[20] = firmprof_timer_interrupt}; /* the STM32 timer of run.mjs */

void board_chip_init(void)
{
    static uint32_t vectors[48] __attribute__((aligned(256)));
    memcpy(vectors, (const void *)REGISTER(0xE000ED08), sizeof vectors);
    REGISTER(0xE000ED08) = (uintptr_t)vectors;
}

uint32_t board_microseconds(void)
{
    return REGISTER(0x40054028);
}

int board_uart_put(uint8_t byte)
{
    (void)byte;
    return 1;
}
