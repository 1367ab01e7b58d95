/* Uses each measuring call, and prints what it gives. */
#include <board.h>
#include <firmprof.h>
#include <stdio.h>

#include "nops.h"

NOP_FUNCTION(empty, 0)
NOP_FUNCTION(hundred, 100)
NOP_FUNCTION(longer, 400)

static void spin(void *turns)
{
    for (uintptr_t left = (uintptr_t)turns; left; left--)
        __asm__ volatile("");
}

/* Each turn of `spin` from 1 to 101 once in every 101 calls, in a scattered order. */
static void varied(void *unused)
{
    static unsigned turn;
    (void)unused;
    turn += 37;
    turn -= (turn >= 101) * 101;
    spin((void *)(uintptr_t)(turn + 1));
}

static int measure(const char *name, void (*function)(void *), uintptr_t argument, uint32_t repeat,
                   bool masked, const char *events)
{
    return firmprof_measure(&(struct firmprof_measurement){.function = function,
                                                           .argument = (void *)argument,
                                                           .events = events,
                                                           .repeat = repeat,
                                                           .max_deviation = 5,
                                                           .mask_interrupts = masked,
                                                           .name = name,
                                                           .callback = firmprof_print_result});
}

static void nested(void *error)
{
    *(int *)error = measure(NULL, empty, 0, 1, false, NULL);
}

static void interruption(void)
{
    spin((void *)200);
}

static void regions(void)
{
    static struct firmprof_measured_region cycles = {.name = "region"};
    static struct firmprof_measured_region instructions = {.name = "region",
                                                           .event = "instructions"};
    for (unsigned turn = 0; turn < 10; turn++) {
        firmprof_region_begin(&cycles);
        firmprof_region_begin(&cycles);
        firmprof_region_end(&cycles);
        spin((void *)1000);
        firmprof_region_end(&cycles);

        firmprof_region_begin(&instructions);
        NOP_RUN(100);
        firmprof_region_end(&instructions);
    }
    firmprof_region_report(&cycles, firmprof_print_result, NULL);
    firmprof_region_report(&instructions, firmprof_print_result, NULL);
    printf("unbegun = %d\n", firmprof_region_end(&cycles));
    firmprof_region_reset(&cycles);
    firmprof_region_reset(&instructions);
}

static unsigned long reading(struct firmprof_counter *counter)
{
    uint64_t count = 0;
    firmprof_counter_read(counter, &count);
    return (unsigned long)count;
}

static void by_hand(void)
{
    static struct firmprof_counter counter;
    printf("configure = %d\n", firmprof_counter_configure(&counter, "cycles", 0));
    for (unsigned turn = 1; turn <= 2; turn++) {
        firmprof_counter_start(&counter);
        spin((void *)10000);
        firmprof_counter_stop(&counter);
        spin((void *)10000);
        printf("read %u = %lu\n", turn, reading(&counter));
    }
    printf("overflow = %d\n", firmprof_counter_overflow(&counter));
    firmprof_counter_reset(&counter);
    printf("reset = %lu\n", reading(&counter));
    firmprof_counter_release(&counter);
    printf("released = %d\n", firmprof_counter_start(&counter));
}

int main(void)
{
    measure("empty", empty, 0, 20, false, NULL);
    measure("hundred", hundred, 0, 20, true, NULL);
    measure("varied", varied, 0, 101, true, NULL);
    measure("all", hundred, 0, 3, true, "all");
    board_timer(0, 100, interruption);
    measure("interrupted", longer, 0, 2000, false, NULL);
    measure("masked", longer, 0, 50, true, NULL);
    board_timer(0, 0, NULL);
    regions();
    by_hand();

    int error = 0;
    measure("outer", nested, (uintptr_t)&error, 1, false, "cycles");
    printf("nested = %d\n", error);
    printf("unknown event = %d\n", measure(NULL, empty, 0, 1, false, "cycles,nonsense"));
    printf("no event = %d\n", measure(NULL, empty, 0, 1, false, ""));
    printf("no function = %d\n", measure(NULL, NULL, 0, 1, false, NULL));
    printf("no repeat = %d\n", measure(NULL, empty, 0, 0, false, NULL));
    printf("then start = %d\n", firmprof_start(1000));
    measure("sampled", hundred, 0, 500, true, NULL);
    return 0;
}
