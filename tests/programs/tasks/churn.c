/* Sixty tasks follow one another in the same control block and stack. Task "KIND-NUMBER" runs
 * through_KIND, and the three kinds differ in nothing but that one outer frame. */
#include "support.h"

static volatile char kind_running;

KEEP void inner(void)
{
    spin(50);
}

KEEP void middle(void)
{
    inner();
    STAY();
}

#define KIND(name, letter)                                                                         \
    KEEP void through_##name(void)                                                                 \
    {                                                                                              \
        middle();                                                                                  \
        kind_running = (letter);                                                                   \
    }

KIND(a, 'a')
KIND(b, 'b')
KIND(c, 'c')

void worker(void *kind)
{
    void (*const through[])(void) = {through_a, through_b, through_c};
    for (;;)
        through[(uintptr_t)kind]();
}

static void director(void *unused)
{
    static Task reused;
    (void)unused;
    begin();
    for (uintptr_t n = 0; n < 60; n++) {
        char name[] = {(char)('a' + n % 3), '-', (char)('0' + n / 10), (char)('0' + n % 10), 0};
        TaskHandle_t task = spawn(&reused, worker, name, 1, (void *)(n % 3));
        vTaskDelay(TICKS(10));
        vTaskDelete(task);
    }
    finish();
}

int main(void)
{
    static Task task;
    spawn(&task, director, "director", 3, NULL);
    vTaskStartScheduler();
}
