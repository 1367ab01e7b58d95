/* The console, the command line and the exit status, on CPUs with Arm's kind of semihosting. */
#include "semihosting.h"

#include "runtime.h"

enum {
    SYS_OPEN = 0x01,
    SYS_WRITE = 0x05,
    SYS_GET_CMDLINE = 0x15,
    SYS_EXIT_EXTENDED = 0x20
};

void board_console(const char *text, size_t size)
{
    static intptr_t standard_output;
    if (!standard_output)
        standard_output = board_semihost(SYS_OPEN, (uintptr_t[]){(uintptr_t) ":tt", 4, 3});
    board_semihost(SYS_WRITE, (uintptr_t[]){(uintptr_t)standard_output, (uintptr_t)text, size});
}

const char *board_capture_path(void)
{
    static char path[1024];
    board_semihost(SYS_GET_CMDLINE, (uintptr_t[]){(uintptr_t)path, sizeof path});
    return path;
}

_Noreturn void board_exit(int status)
{
    const uintptr_t application_exit = 0x20026;
    board_semihost(SYS_EXIT_EXTENDED, (uintptr_t[]){application_exit, (uintptr_t)status});
    board_power_off();
}
