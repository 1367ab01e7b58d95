/* Tells the UART how firmprof_start fared, since there is no semihosting to carry a status. */
#include "../spin.h"

int main(void)
{
    int result = firmprof_start(1000);
    spin(100000);
    firmprof_stop();
    for (const char *at = result == FIRMPROF_ERROR_TRANSPORT ? "refused\n" : "other\n"; *at;)
        at += board_uart_put((uint8_t)*at);
    return 0;
}
