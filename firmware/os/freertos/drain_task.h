/* The task that drains the rings, and the start that wakes it. The includer has defined
 * firmprof_start_cores, firmprof_pending_rate and firmprof_start_pending_cores. */
#ifndef FIRMPROF_OS_FREERTOS_DRAIN_TASK_H
#define FIRMPROF_OS_FREERTOS_DRAIN_TASK_H

#include "../drain_pace.h"

/* 0 leaves firmprof_poll or firmprof_read to the application. A transport that the sampler drains,
 * such as semihosting, gets no task anyway. */
#ifndef FIRMPROF_DRAIN_TASK
#define FIRMPROF_DRAIN_TASK 1
#endif

/* Above every busy task, or the ring would fill just when the profile matters. */
#ifndef FIRMPROF_TASK_PRIORITY
#define FIRMPROF_TASK_PRIORITY (configMAX_PRIORITIES - 1)
#endif

/* Your writer runs on it. */
#ifndef FIRMPROF_TASK_STACK_BYTES
#define FIRMPROF_TASK_STACK_BYTES (FIRMPROF_TRANSPORT_FLUSHES ? 2048 : 1024)
#endif

#define FIRMPROF_DRAINS (FIRMPROF_DRAIN_TASK && !FIRMPROF_TRANSPORT_IN_SAMPLER)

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

#endif
