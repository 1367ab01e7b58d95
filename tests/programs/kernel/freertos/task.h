#pragma once

#include "FreeRTOS.h"

typedef struct tskTaskControlBlock *TaskHandle_t;
typedef void (*TaskFunction_t)(void *);

enum {
    taskSCHEDULER_NOT_STARTED = 1,
    taskSCHEDULER_RUNNING = 2
};

TaskHandle_t xTaskCreateStatic(TaskFunction_t entry, const char *name, uint32_t words,
                               void *argument, UBaseType_t priority, StackType_t *stack,
                               StaticTask_t *task);
void vTaskDelete(TaskHandle_t other);
void vTaskStartScheduler(void);
BaseType_t xTaskGetSchedulerState(void);
TickType_t xTaskGetTickCount(void);
void vTaskDelay(TickType_t ticks);
void xTaskNotifyGive(TaskHandle_t task);
uint32_t ulTaskNotifyTake(BaseType_t clear, TickType_t ticks);
void vTaskSuspendAll(void);
BaseType_t xTaskResumeAll(void);

/* Of the calling task only. */
UBaseType_t vTaskCoreAffinityGet(TaskHandle_t self);
void vTaskCoreAffinitySet(TaskHandle_t self, UBaseType_t cores);
