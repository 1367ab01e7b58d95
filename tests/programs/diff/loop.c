/* A control loop whose iterations vary with the seed. PLANTED adds 10% to the whole, all of it in
 * filter, and moves every address; UNIFORM adds 10% to each stage. With TICK_US it idles between.
 */
#include "../spin.h"

#ifndef FIRMPROF_SEED
#define FIRMPROF_SEED 0
#endif
#ifndef RATE
#define RATE 1000
#endif
#ifndef PLANTED
#define PLANTED 0
#endif
#ifndef UNIFORM
#define UNIFORM 0
#endif

/* Each stage has a loop of its own, of 16 instructions and its branch. */
#define STAGE(name, rounds)                                                                        \
    FRAME static void name(uint32_t jitter)                                                        \
    {                                                                                              \
        for (uint32_t left = (rounds) * (10 + UNIFORM) / 10 + jitter; left; left--)                \
            __asm__ volatile(".rept 16\n\tnop\n\t.endr");                                          \
    }

#if PLANTED
STAGE(never_called, 1)
#endif
STAGE(read_sensors, 1000)
STAGE(filter, 1500 + 500 * PLANTED)
STAGE(control, 1750)
STAGE(checksum, 750)

static volatile uint32_t ticks;

static void tick(void)
{
    ticks++;
}

FRAME static void set_up(void)
{
    spin(200000);
    NO_TAIL_CALL();
}

int main(void)
{
    uint32_t random = (FIRMPROF_SEED)*2654435761u | 1;
    board_timer(0, TICK_US, tick);
    start_sampling(RATE);
    set_up();
    firmprof_mark();
    for (uint32_t i = 0; i < ITERATIONS; i++) {
        for (uint32_t seen = ticks; TICK_US && ticks == seen;)
            board_sleep();
        read_sensors(next_random(&random) % 32);
        filter(next_random(&random) % 32);
        control(next_random(&random) % 32);
        checksum(next_random(&random) % 32);
        firmprof_mark();
    }
    set_up();
    return firmprof_stop();
}
