/* Starting and stopping under FreeRTOS, and the task that drains the rings. */

#include "../drain_pace.h"

#define FIRMPROF_DRAINS (FIRMPROF_DRAIN_TASK && !FIRMPROF_TRANSPORT_IN_SAMPLER)

#if FIRMPROF_CORES > 1

#if configUSE_CORE_AFFINITY != 1
#error "under SMP, firmprof needs `#define configUSE_CORE_AFFINITY 1` in FreeRTOSConfig.h"
#endif
#if INCLUDE_xTaskGetSchedulerState != 1 && configUSE_TIMERS != 1
#error "under SMP, firmprof needs `#define INCLUDE_xTaskGetSchedulerState 1` in FreeRTOSConfig.h"
#endif

#include "../cores.h"

/* The rate at which the other cores are to start once the scheduler runs, or 0. */
static volatile uint32_t firmprof_pending_rate;

FIRMPROF_INLINE uint32_t firmprof_get_affinity(void)
{
    return (uint32_t)vTaskCoreAffinityGet(NULL);
}

FIRMPROF_INLINE void firmprof_set_affinity(uint32_t cores)
{
    vTaskCoreAffinitySet(NULL, cores);
}

FIRMPROF_FUNCTION static int firmprof_os_stop(void)
{
    firmprof_pending_rate = 0;
    return xTaskGetSchedulerState() == taskSCHEDULER_NOT_STARTED ? firmprof_stop_core()
                                                                 : firmprof_visit_cores(0);
}

FIRMPROF_INLINE int firmprof_start_cores(uint32_t rate)
{
    if (xTaskGetSchedulerState() != taskSCHEDULER_NOT_STARTED)
        return firmprof_start_every_core(rate);
    int result = firmprof_start_core(rate);
    if (result == FIRMPROF_OK)
        firmprof_pending_rate = rate;
    return result;
}

FIRMPROF_INLINE void firmprof_start_pending_cores(void)
{
    uint32_t rate = firmprof_pending_rate;
    firmprof_pending_rate = 0;
    if (rate)
        firmprof_visit_cores(rate);
}

#else

#define firmprof_pending_rate 0
#define firmprof_start_cores firmprof_start_core
#define firmprof_start_pending_cores() ((void)0)

FIRMPROF_INLINE int firmprof_os_stop(void)
{
    return firmprof_stop_core();
}

#endif

#if FIRMPROF_DRAINS || FIRMPROF_CORES > 1

#if configUSE_TASK_NOTIFICATIONS != 1
#error "firmprof's task needs `#define configUSE_TASK_NOTIFICATIONS 1` in FreeRTOSConfig.h"
#endif

FIRMPROF_FUNCTION static void firmprof_task_main(void *unused)
{
    (void)unused;
    for (;;) {
        firmprof_start_pending_cores();
        uint32_t pause = 0;
        if (FIRMPROF_DRAINS) {
            TickType_t began = xTaskGetTickCount();
            bool more = firmprof_poll();
            TickType_t spent = (TickType_t)(xTaskGetTickCount() - began);
            pause = firmprof_drain_pause(configTICK_RATE_HZ, (uint32_t)spent, more);
        }
        ulTaskNotifyTake(pdTRUE, pause ? (TickType_t)pause : portMAX_DELAY);
    }
}

/* Creates the task on first use. Returns false if the heap has no room for it. */
FIRMPROF_INLINE bool firmprof_wake_task(void)
{
    enum {
        WORDS = (FIRMPROF_TASK_STACK_BYTES) / sizeof(StackType_t)
    };
    const UBaseType_t priority = (FIRMPROF_TASK_PRIORITY) | portPRIVILEGE_BIT;
    static TaskHandle_t task;
    if (task) {
        xTaskNotifyGive(task);
        return true;
    }
#if configSUPPORT_STATIC_ALLOCATION == 1
    static StaticTask_t tcb;
    static StackType_t stack[WORDS];
    task = xTaskCreateStatic(firmprof_task_main, "firmprof", WORDS, NULL, priority, stack, &tcb);
#else
    xTaskCreate(firmprof_task_main, "firmprof", WORDS, NULL, priority, &task);
#endif
    return task != NULL;
}

#else
#define firmprof_wake_task() true
#endif

FIRMPROF_FUNCTION static int firmprof_os_start(uint32_t rate)
{
    int result = firmprof_start_cores(rate);
    if (result == FIRMPROF_OK && (FIRMPROF_DRAINS || firmprof_pending_rate) &&
        !firmprof_wake_task()) {
        firmprof_os_stop();
        return FIRMPROF_ERROR_FULL;
    }
    return result;
}
