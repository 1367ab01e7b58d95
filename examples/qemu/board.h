/* What every emulated board offers a program beyond the C library, so that one source runs on all.
 * Programs need not include it. */
#ifndef BOARD_H
#define BOARD_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Puts a function in RAM, far from the rest of the code. Start-up copies it there. */
#define BOARD_RAM_FUNCTION __attribute__((noinline, section(".ramfunc")))

/* A free-running clock. It wraps at 2^32 microseconds. */
uint32_t board_microseconds(void);

/* Calls `handler` from an interrupt every `period_us`; a period of 0 stops that. Timer 1 can
 * interrupt timer 0's handler, and the sampler can interrupt both. */
void board_timer(unsigned timer, uint32_t period_us, void (*handler)(void));

/* Masks every interrupt, the sampler's too; unmask takes what mask returned. */
static inline uint32_t board_mask(void);
static inline void board_unmask(uint32_t state);

/* Sleeps until an interrupt is pending, masked or not. */
static inline void board_sleep(void);

/* Sends a byte through the UART that QEMU's first -serial option connects; 0 if it is busy. */
int board_uart_put(uint8_t byte);

/* On a board with two cores: runs `entry` on core 1. */
void board_start_core(void (*entry)(void));

#include "board_cpu.h"

#ifdef __cplusplus
}
#endif

#endif
