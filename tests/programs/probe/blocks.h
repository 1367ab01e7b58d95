/* FreeRTOS's task blocks and variables as a debugger sees them, or with NUTTX, NuttX's. PADDING
 * moves the members about, as a kernel's options do. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#ifndef PADDING
#define PADDING 4
#endif

#ifdef NUTTX
typedef enum {
    TSTATE_TASK_INVALID,
    TSTATE_TASK_READYTORUN,
    TSTATE_TASK_RUNNING
} tstate_t;

typedef struct tcb_s {
    char padding[PADDING];
    int pid;
    tstate_t task_state;
    size_t adj_stack_size;
    void *stack_base_ptr;
    struct {
        uint32_t *regs;
    } xcp;
    char name[32];
} Block;

Block *g_running_tasks[1], **g_pidhash;
int g_npidhash;
#define CURRENT g_running_tasks[0]
#define SAVED xcp.regs
#define NAME name
#define IDLE "Idle_Task"
#else
typedef struct Item {
    uint32_t xItemValue;
    struct Item *pxNext;
    void *pvOwner, *pxContainer;
} Item;

typedef struct {
    uint32_t uxNumberOfItems;
    Item xListEnd;
} List;

typedef struct {
    uint32_t *pxTopOfStack;
    char padding[PADDING];
    Item xStateListItem;
    uint32_t uxPriority, *pxStack;
    char pcTaskName[16];
} Block;

List pxReadyTasksLists[2], xSuspendedTaskList;
Block *volatile pxCurrentTCB;
#define CURRENT pxCurrentTCB
#define SAVED pxTopOfStack
#define NAME pcTaskName
#define IDLE "IDLE"
#endif
