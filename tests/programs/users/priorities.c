/* A tick handler takes 30% of the time, from a vector table in RAM, while main works or sleeps.
 * With NESTED, it passes that work on to an interrupt whose priority was never set. */
#include <string.h>

#include "cortex_m.h"

enum {
    SYSTICK = 15,
    IRQ = 20,
    TICK_CYCLES = 25000,
    TICKS = 2000
};

enum {
    WORKS,
    SLEEPS,
    SLEEPS_DEEPLY
};

static void (*vectors[64])(void) __attribute__((aligned(256)));
static volatile unsigned ticks;

FRAME static void busy_handler(void)
{
    while (REGISTER(0xE000E018) > TICK_CYCLES * 7 / 10)
        work(10);
    ticks++;
}

FRAME static void passing_handler(void)
{
    REGISTER(0xE000E200) = 1u << IRQ;
}

/* As where the clocks must be restored before any interrupt runs. */
FRAME static void sleep_deeply(void)
{
    __asm__ volatile("cpsid i\n\twfi" ::: "memory");
    spin(100);
    __asm__ volatile("cpsie i\n\tisb" ::: "memory");
}

int main(void)
{
    memcpy(vectors, (void *)REGISTER(0xE000ED08), 4 * 32);
    vectors[SYSTICK] = NESTED ? passing_handler : busy_handler;
    vectors[16 + IRQ] = busy_handler;
    REGISTER(0xE000ED08) = (uintptr_t)vectors;
    REGISTER(0xE000E100) = 1u << IRQ;
    REGISTER(0xE000ED20) = NESTED ? 0x80000000 : 0;
    REGISTER(0xE000E014) = TICK_CYCLES - 1;
    REGISTER(0xE000E010) = 7;

    firmprof_start(1000);
    while (ticks < TICKS) {
        if (IDLE == WORKS)
            work(20);
        else if (IDLE == SLEEPS)
            __asm__ volatile("wfi");
        else
            sleep_deeply();
    }
    return firmprof_stop();
}
