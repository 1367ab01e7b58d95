/* Eight busy tasks. All that task N runs is named *_N, and their stacks look alike. */
#define STACK_WORDS 8192 /* far enough apart for the reference to tell the tasks by */
#include "support.h"

#ifndef MILLISECONDS
#define MILLISECONDS 1000
#endif

#define BUSY_TASK(n)                                                                               \
    KEEP void leaf_##n(uint32_t round)                                                             \
    {                                                                                              \
        spin(2 + (n) + round % 8);                                                                 \
    }                                                                                              \
    KEEP void branch_##n(uint32_t round, uint32_t depth)                                           \
    {                                                                                              \
        if (depth)                                                                                 \
            branch_##n(round, depth - 1);                                                          \
        leaf_##n(round);                                                                           \
        STAY();                                                                                    \
    }                                                                                              \
    void entry_##n(void *unused)                                                                   \
    {                                                                                              \
        (void)unused;                                                                              \
        for (uint32_t round = 0;; round++)                                                         \
            branch_##n(round, round % 29);                                                         \
    }

BUSY_TASK(0)
BUSY_TASK(1)
BUSY_TASK(2)
BUSY_TASK(3)
BUSY_TASK(4)
BUSY_TASK(5)
BUSY_TASK(6)
BUSY_TASK(7)

static void director(void *unused)
{
    (void)unused;
#ifndef BEFORE_SCHEDULER
    begin();
#endif
    vTaskDelay(TICKS(MILLISECONDS));
    finish();
}

int main(void)
{
    static Task tasks[9];
    const TaskFunction_t entries[] = {entry_0, entry_1, entry_2, entry_3,
                                      entry_4, entry_5, entry_6, entry_7};
    for (unsigned n = 0; n < 8; n++)
        spawn(&tasks[n], entries[n], (char[]){'b', 'u', 's', 'y', '_', (char)('0' + n), 0}, 1, 0);
    spawn(&tasks[8], director, "director", 3, NULL);
#ifdef BEFORE_SCHEDULER
    begin();
#endif
    vTaskStartScheduler();
}
