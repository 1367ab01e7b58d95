/* From reset to main and back. */
#include <stdint.h>
#include <stdlib.h>

#include "board.h"
#include "firmprof.h"
#include "runtime.h"

extern uint32_t __data_start[], __data_end[], __data_source[], __bss_start[], __bss_end[];
extern uint32_t __ramfunc_start[], __ramfunc_end[], __ramfunc_source[];
extern void (*__init_array_start[])(void), (*__init_array_end[])(void);
int main(int argc, char **argv);

static void load(volatile uint32_t *to, const uint32_t *end, const uint32_t *from)
{
    while (to != end)
        *to++ = from ? *from++ : 0;
}

__attribute__((used)) _Noreturn void board_run(void)
{
    static char *no_arguments[] = {NULL};
    load(__ramfunc_start, __ramfunc_end, __ramfunc_source);
    load(__data_start, __data_end, __data_source);
    load(__bss_start, __bss_end, NULL);
    board_init();
#ifdef PICOLIBC_TLS
    extern char __tls_base[];
    void _set_tls(void *tls);
    _set_tls(__tls_base);
#endif
    for (void (**constructor)(void) = __init_array_start; constructor != __init_array_end;
         constructor++)
        (*constructor)();
    exit(main(0, no_arguments));
}

__attribute__((used)) _Noreturn void _exit(int status)
{
    firmprof_stop();
    board_exit(status);
}

__attribute__((used)) _Noreturn void board_crash(void)
{
    static const char message[] = "fault\n";
    for (const char *at = message; *at; at++)
        board_uart_put((uint8_t)*at);
    board_console(message, sizeof message - 1);
    board_exit(99);
}
