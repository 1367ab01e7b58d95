/* Between the Cortex-M core's start-up and each chip's peripherals. */
#ifndef RUNTIME_CORTEX_M_H
#define RUNTIME_CORTEX_M_H

#include "runtime.h"

/* The chip's vectors, which follow the core's. */
#define CHIP_VECTORS                                                                               \
    __attribute__((used, section(".vectors.chip"))) void (*const board_chip_vectors[])(void)

void board_chip_init(void);
void board_enable_irq(uint32_t irq, uint32_t priority);
void board_enable_fpu(void);

#endif
