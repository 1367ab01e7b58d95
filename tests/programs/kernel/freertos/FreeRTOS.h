/* The tests' own scheduler answers to FreeRTOS's names, so that it runs the real port. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "FreeRTOSConfig.h"

typedef long BaseType_t;
typedef unsigned long UBaseType_t;
typedef uint32_t TickType_t;
typedef uint32_t StackType_t;

#define pdTRUE 1
#define portMAX_DELAY UINT32_MAX
#define portPRIVILEGE_BIT 0u

/* The numbered members are those that the port reads. */
typedef struct tskTaskControlBlock {
    StackType_t *saved_sp;
    UBaseType_t uxDummy5; /* priority */
    void *pxDummy6;       /* lowest address of the stack */
    uint8_t ucDummy7[configMAX_TASK_NAME_LEN];
    void *pxDummy8; /* initial stack pointer */
    UBaseType_t affinity;
    TickType_t ticks_to_sleep;
    uint8_t running, notified, awaits_notice;
} StaticTask_t;
