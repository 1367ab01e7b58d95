/* On each core: 30% in a task, 10% in the tick's handler, and the rest asleep. */
#include <sdk.h>

#include "../tasks/support.h"

#ifdef CONFIG_PM_ENABLE
#define HOLDS 1
#else
#define HOLDS 0
#endif

KEEP void filter(void)
{
    spin(300);
}

KEEP void sdk_tick_hook(void)
{
    spin(100);
}

void sensor(void *unused)
{
    (void)unused;
    for (;;) {
        filter();
        vTaskDelay(1);
    }
}

void app_main(void *unused)
{
    (void)unused;
    for (BaseType_t core = 0; core < FIRMPROF_CORES; core++)
        xTaskCreatePinnedToCore(sensor, core ? "sensor1" : "sensor0", 1024, NULL, 2, NULL, core);
    for (int run = 0; run < 2; run++) {
        begin();
        if (sdk_clock_holds != HOLDS)
            exit(4);
        vTaskDelay(TICKS(500));
        if (firmprof_stop() != FIRMPROF_OK || sdk_clock_holds)
            exit(3);
        vTaskDelay(TICKS(100));
    }
    exit(0);
}
