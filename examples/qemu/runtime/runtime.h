/* Between the runtime's common part and each CPU's. */
#ifndef RUNTIME_H
#define RUNTIME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define REGISTER(address) (*(volatile uint32_t *)(uintptr_t)(address))

/* Start-up code calls this with a stack set up. It prepares memory, runs main and exits. */
_Noreturn void board_run(void);

/* Ends the run with status 99 after an exception that nothing handles. */
_Noreturn void board_crash(void);

/* The CPU's part: board_init runs once memory is ready. */
void board_init(void);
void board_console(const char *text, size_t size);
_Noreturn void board_exit(int status);

/* Files on the host, for writing. */
int board_create(const char *path);
bool board_write(int file, const void *bytes, size_t size);
int board_close(int file);

/* The CAPTURE argument of examples/qemu/run. */
const char *board_capture_path(void);

#endif
