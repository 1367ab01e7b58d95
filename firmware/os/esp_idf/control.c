/* Starting and stopping under ESP-IDF. */

/* Standard output alone takes over a kilobyte. */
#ifndef FIRMPROF_TASK_STACK_BYTES
#define FIRMPROF_TASK_STACK_BYTES 3072
#endif

#if FIRMPROF_CORES > 1

#include "freertos/semphr.h"

/* No task can change its core, so a new one is pinned to each in turn. */
static int firmprof_send_errand(unsigned core, uint32_t rate);
#define FIRMPROF_SWITCH_CORE firmprof_send_errand
#include "../cores.h"

#ifdef __XTENSA__
#define firmprof_reserve_timer() ((void)0)
#endif

struct firmprof_errand {
    unsigned core;
    uint32_t rate;
    int result;
    volatile bool done;
};

/* Only ends a wait early, so that any caller may take it. Never deleted, since the other core may
 * still be in xSemaphoreGive when this one wakes. */
static SemaphoreHandle_t firmprof_errand_bell;

FIRMPROF_FUNCTION static void firmprof_run_errand(void *argument)
{
    struct firmprof_errand *errand = argument;
    if (errand->rate)
        firmprof_reserve_timer();
    errand->result = firmprof_switch_here(errand->core, errand->rate);
    firmprof_arch_fence();
    errand->done = true;
    xSemaphoreGive(firmprof_errand_bell);
    vTaskDelete(NULL);
}

FIRMPROF_FUNCTION static int firmprof_send_errand(unsigned core, uint32_t rate)
{
    struct firmprof_errand errand = {core, rate, FIRMPROF_ERROR_FULL, false};
    if (xTaskGetSchedulerState() != taskSCHEDULER_RUNNING)
        return FIRMPROF_ERROR_TIMER;
    if (!firmprof_errand_bell)
        firmprof_errand_bell = xSemaphoreCreateBinary();
    if (!firmprof_errand_bell ||
        xTaskCreatePinnedToCore(firmprof_run_errand, "firmprof", FIRMPROF_TASK_STACK_BYTES, &errand,
                                configMAX_PRIORITIES - 1, NULL, (BaseType_t)core) != pdPASS)
        return FIRMPROF_ERROR_FULL;
    while (!errand.done)
        xSemaphoreTake(firmprof_errand_bell, 1);
    firmprof_arch_fence();
    return errand.result;
}

#define firmprof_stop_every_core() firmprof_visit_cores(0)

#else
#define firmprof_start_every_core firmprof_start_core
#define firmprof_stop_every_core firmprof_stop_core
#endif

#ifdef CONFIG_PM_ENABLE

#include "esp_pm.h"

/* While the clock is scaled or asleep, the timers' ticks are no measure of time. */
FIRMPROF_FUNCTION static void firmprof_hold_clock(bool hold)
{
    static esp_pm_lock_handle_t lock;
    static bool held;
    if (hold == held || (!lock && esp_pm_lock_create(ESP_PM_CPU_FREQ_MAX, 0, "firmprof", &lock)))
        return;
    held = hold;
    (hold ? esp_pm_lock_acquire : esp_pm_lock_release)(lock);
}

#else
#define firmprof_hold_clock(hold) ((void)0)
#endif

FIRMPROF_INLINE int firmprof_start_cores(uint32_t rate)
{
    firmprof_hold_clock(true);
    int result = firmprof_start_every_core(rate);
    firmprof_hold_clock(result == FIRMPROF_OK || result == FIRMPROF_ERROR_RUNNING);
    return result;
}

FIRMPROF_FUNCTION static int firmprof_os_stop(void)
{
    int result = firmprof_stop_every_core();
    firmprof_hold_clock(result != FIRMPROF_OK && result != FIRMPROF_ERROR_NOT_RUNNING);
    return result;
}

#define firmprof_pending_rate 0
#define firmprof_start_pending_cores() ((void)0)
#include "../freertos/drain_task.h"
