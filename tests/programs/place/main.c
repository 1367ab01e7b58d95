/* Work spread over code of each kind that is awkward to move. Prints a checksum of its results. */
#include <stdio.h>
#include <string.h>

#include "../spin.h"

uint32_t other_step(uint32_t value);
uint32_t shape_work(uint32_t value);

static char from[300], to[300];
static volatile uint32_t divisor = 7, length = sizeof to - 1;

#define COLD(n)                                                                                    \
    FRAME static uint32_t cold_##n(uint32_t value)                                                 \
    {                                                                                              \
        NO_TAIL_CALL();                                                                            \
        return value * (n);                                                                        \
    }
COLD(3)
COLD(5)
COLD(7)

/* Hot, while the static of this name in other.c is large and cold. */
FRAME static uint32_t step(uint32_t value)
{
    for (int i = 0; i < 400; i++)
        value = (value ^ 0x9E3779B9) * 0x85EBCA6B + 0xC2B2AE35;
    return value;
}

/* Always given one count, so the compiler clones it. */
__attribute__((noinline)) static uint32_t cloned(uint32_t value, int count, const uint32_t *unused)
{
    (void)unused;
    while (count--)
        value = value / divisor + 0x12345679 * value;
    return value;
}

__attribute__((aligned(32))) FRAME static uint32_t aligned(uint32_t value)
{
    for (int i = 0; i < 200; i++)
        value = value >> 1 ^ (value & 1 ? 0xEDB88320 : 0);
    return value;
}

FRAME static uint32_t calls_out(uint32_t value)
{
    for (int i = 0; i < 200; i++)
        value = value * 0x01000193 + (value == 1 ? cold_3(value) + cold_5(value) : 1);
    return value == 2 ? cold_3(value) + 1 : cold_7(value);
}

FRAME static uint32_t bulky(uint32_t value)
{
    __asm__ volatile(".rept 900\n\tnop\n\t.endr");
    return value;
}

int main(void)
{
    uint32_t value = 1;
    start_sampling(8000);
    for (int round = 0; round < 1500; round++) {
        value = bulky(calls_out(aligned(cloned(step(value), 20, &value))));
        from[round % 256] = (char)value;
        memcpy(to + 1, from, length);
        value = shape_work(value + (uint8_t)to[round % 200]);
    }
    int status = firmprof_stop();
    printf("checksum %lx\n", (unsigned long)other_step(value));
    return status;
}
