/* Three tasks, switched in the middle of their hooks, call the same functions. */
#include <sys/gmon.h>

#include "../tasks/support.h"
#include "web.h"

#define WORKERS 3

static volatile uint32_t ids[WORKERS], started, finished[WORKERS];

static void worker(void *argument)
{
    unsigned number = (unsigned)(uintptr_t)argument;
    ids[number] = firmprof_current_task();
    while (!started)
        vTaskDelay(1);
    weave(ROUNDS << number);
    finished[number] = 1;
    for (;;)
        vTaskDelay(TICKS(1000));
}

static void director(void *unused)
{
    (void)unused;
    vTaskDelay(TICKS(5));
#ifdef ONLY
    if (!ids[ONLY] || firmprof_count_task(ids[ONLY]) != 0)
        exit(4);
#endif
#ifdef GPROF
    moncontrol(1);
#else
    begin();
#endif
    if (firmprof_count_task(0) != FIRMPROF_ERROR_RUNNING)
        exit(5);
    started = 1;
    while (!finished[0] || !finished[1] || !finished[2])
        vTaskDelay(TICKS(5));
#ifdef GPROF
    exit(firmprof_gprof(3, (char *[]){"gprof", "dump", GPROF}));
#else
    if (firmprof_stop() != 0)
        exit(3);
    vTaskDelay(TICKS(200));
    exit(0);
#endif
}

int main(void)
{
    static Task tasks[WORKERS + 1];
    for (unsigned n = 0; n < WORKERS; n++)
        spawn(&tasks[n], worker, "worker", 1, (void *)(uintptr_t)n);
    spawn(&tasks[WORKERS], director, "director", 3, NULL);
    vTaskStartScheduler();
}
