/* Two tasks whose frames lie partly or wholly outside the stack that the kernel knows of. The
 * memory there is readable and holds true return addresses, so only the bounds stop the walk. */
#include "support.h"

static Task tasks[3];

KEEP void spin_elsewhere(void)
{
    spin(500);
}

static void foreign(void *unused)
{
    static uint64_t elsewhere[64];
    (void)unused;
    __asm__ volatile("mov sp, %0\n1: bl spin_elsewhere\n\tb 1b" ::"r"(elsewhere + 64));
}

KEEP void spin_in_large_frame(void)
{
    volatile char frame[256];
    frame[0] = 0;
    spin(500 + (uint32_t)frame[0]);
}

static void overhanging(void *unused)
{
    (void)unused;
    for (;;)
        spin_in_large_frame();
}

static void director(void *unused)
{
    (void)unused;
    begin();
    vTaskDelay(TICKS(200));
    finish();
}

int main(void)
{
    spawn(&tasks[0], foreign, "foreign", 1, NULL);
    spawn(&tasks[1], overhanging, "overhanging", 1, NULL);
    tasks[1].block.pxDummy8 = (char *)tasks[1].block.pxDummy8 - 128;
    spawn(&tasks[2], director, "director", 3, NULL);
    vTaskStartScheduler();
}
