/* Calls rom.c, which lies at ROM_ADDRESS. */
#include "../spin.h"

FRAME static void called_back(void)
{
    spin(1000);
    NO_TAIL_CALL();
}

int main(void)
{
    void (*const rom_service)(void (*)(void)) = (void (*)(void (*)(void)))(ROM_ADDRESS | 1);
    start_sampling(8000);
    for (int i = 0; i < 400; i++)
        rom_service(called_back);
    return firmprof_stop();
}
