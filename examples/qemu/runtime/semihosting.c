/* Files, the console, the command line and the exit status, through Arm's kind of semihosting. */
#include "semihosting.h"

#include <string.h>

#include "runtime.h"

int board_create(const char *path)
{
    const uintptr_t write_binary = 5;
    return board_semihost(SYS_OPEN, (uintptr_t[]){(uintptr_t)path, write_binary, strlen(path)});
}

bool board_write(int file, const void *bytes, size_t size)
{
    return !board_semihost(SYS_WRITE, (uintptr_t[]){(uintptr_t)file, (uintptr_t)bytes, size});
}

int board_close(int file)
{
    return board_semihost(SYS_CLOSE, (uintptr_t[]){(uintptr_t)file});
}

void board_console(const char *text, size_t size)
{
    static int standard_output;
    if (!standard_output)
        standard_output = board_create(":tt");
    board_write(standard_output, text, size);
}

const char *board_capture_path(void)
{
    static char path[1024] __attribute__((aligned(4)));
    board_semihost(SYS_GET_CMDLINE, (uintptr_t[]){(uintptr_t)path, sizeof path});
    return path;
}

_Noreturn void board_exit(int status)
{
    const uintptr_t application_exit = 0x20026;
    board_semihost(SYS_EXIT_EXTENDED, (uintptr_t[]){application_exit, (uintptr_t)status});
    board_power_off();
}
