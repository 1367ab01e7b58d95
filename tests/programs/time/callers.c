/* Two callers use one leaf 2:1, while a 10 kHz interrupt must never be a period late. A second
 * core, if there is one, runs two other callers 1:3. */
#include <stdbool.h>

#include "../spin.h"

#define PERIOD_US 100
#define ROUNDS 500

#define CALLER(name, microseconds)                                                                 \
    FRAME static void name(void)                                                                   \
    {                                                                                              \
        work(microseconds);                                                                        \
    }

CALLER(heavy_caller, 2000)
CALLER(light_caller, 1000)

static volatile bool missed;

#if FIRMPROF_CORES > 1
CALLER(second_light, 700)
CALLER(second_heavy, 2100)

static volatile bool second_done;

static void second_main(void)
{
    start_sampling(1000);
    for (int i = 0; i < ROUNDS; i++) {
        second_light();
        second_heavy();
    }
    firmprof_stop();
    second_done = true;
}
#else
static void deadline(void)
{
    static uint32_t last;
    uint32_t now = board_microseconds();
    missed |= last && now - last >= 2 * PERIOD_US;
    last = now;
}
#endif

int main(void)
{
    calibrate();
    start_sampling(1000);
#if FIRMPROF_CORES > 1
    board_start_core(second_main);
#else
    board_timer(0, PERIOD_US, deadline);
#endif
    for (int i = 0; i < ROUNDS; i++) {
        heavy_caller();
        light_caller();
    }
#if FIRMPROF_CORES > 1
    while (!second_done)
        board_sleep();
#endif
    const bool late = missed;
    firmprof_stop();
    return late;
}
