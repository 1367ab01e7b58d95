/* Work in step with the tick: 30% in "sensor", 20% in "logger", on Cortex-M 10% in a handler, and
 * the rest asleep. The run begins in main, before the scheduler. */
#include "support.h"

#define MILLISECONDS 1200

KEEP void filter(void)
{
    spin(300);
}

KEEP void compress(void)
{
    spin(2000);
}

KEEP void service_radio(void)
{
    spin(70);
}

KEEP void set_up(void)
{
    spin(10000);
}

void sensor(void *unused)
{
    (void)unused;
    for (;;) {
        filter();
        vTaskDelay(1);
    }
}

void logger(void *unused)
{
    (void)unused;
    for (;;) {
        compress();
        vTaskDelay(10 - xTaskGetTickCount() % 10);
    }
}

static void director(void *unused)
{
    (void)unused;
    uint32_t began = board_microseconds();
    vTaskDelay(TICKS(MILLISECONDS));
    if (labs((long)(board_microseconds() - began) - 1000L * MILLISECONDS) > 1500)
        exit(4); /* the sampler has disturbed the tick */
    finish();
}

int main(void)
{
    static Task tasks[3];
    begin();
    spawn(&tasks[0], sensor, "sensor", 2, NULL);
    set_up();
    spawn(&tasks[1], logger, "logger", 1, NULL);
    spawn(&tasks[2], director, "director", 3, NULL);
#ifndef __riscv
    board_timer(1, 700, service_radio);
#endif
    vTaskStartScheduler();
}
