/* What runtime/semihosting.c needs of a CPU. */
#ifndef RUNTIME_SEMIHOSTING_H
#define RUNTIME_SEMIHOSTING_H

#include <stdint.h>

enum {
    SYS_OPEN = 0x01,
    SYS_CLOSE = 0x02,
    SYS_WRITE = 0x05,
    SYS_GET_CMDLINE = 0x15,
    SYS_EXIT_EXTENDED = 0x20
};

intptr_t board_semihost(uintptr_t operation, uintptr_t *arguments);

/* Ends the emulation when there is no semihosting to do it. */
__attribute__((noreturn)) void board_power_off(void);

#endif
