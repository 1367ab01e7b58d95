/* Written for the ESP32 semihosting profiler: two callers share one leaf, 3 to 1. */
#include <sprofiler.h>

static volatile unsigned sink;

__attribute__((noinline)) static void checksum(unsigned bytes)
{
    while (bytes--)
        sink += bytes;
}

__attribute__((noinline)) static void receive(void)
{
    checksum(3000);
    sink++;
}

__attribute__((noinline)) static void transmit(void)
{
    checksum(1000);
    sink++;
}

int main(void)
{
    sprofiler_initialize(100);
    for (unsigned round = 0; round < 8000; round++) {
        receive();
        transmit();
    }
    return 0;
}
