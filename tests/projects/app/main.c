/* A user's firmware for the MPS2 AN385, with its own start-up code: two callers share one leaf. */
#include <firmprof.h>

#define KEEP __attribute__((noinline))

static volatile unsigned sink;

KEEP static void checksum(unsigned bytes)
{
    while (bytes--)
        sink += bytes;
}

KEEP static void receive(void)
{
    checksum(3000);
    sink++;
}

KEEP static void transmit(void)
{
    checksum(1000);
    sink++;
}

int main(void)
{
    if (firmprof_start(2000) != FIRMPROF_OK)
        return 1;
    for (unsigned round = 0; round < 1000; round++) {
        receive();
        transmit();
    }
    return firmprof_stop();
}
