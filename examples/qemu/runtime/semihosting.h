/* What runtime/semihosting.c needs of a CPU. */
#ifndef RUNTIME_SEMIHOSTING_H
#define RUNTIME_SEMIHOSTING_H

#include <stdint.h>

intptr_t board_semihost(uintptr_t operation, uintptr_t *arguments);

/* Ends the emulation when there is no semihosting to do it. */
_Noreturn void board_power_off(void);

#endif
