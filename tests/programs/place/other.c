#include <stdint.h>

__attribute__((noinline, used)) static uint32_t step(uint32_t value)
{
    __asm__ volatile(".rept 200\n\tnop\n\t.endr");
    return value + 1;
}

uint32_t other_step(uint32_t value)
{
    return step(value) + 1;
}
