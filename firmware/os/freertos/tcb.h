/* Reads a FreeRTOS task's control block without calling the kernel. The block's type is private,
 * but the kernel keeps StaticTask_t in the same layout, under these names since V10. */
#ifndef FIRMPROF_OS_FREERTOS_TCB_H
#define FIRMPROF_OS_FREERTOS_TCB_H

#include "../identity.h"

#if configRECORD_STACK_HIGH_ADDRESS != 1
#error                                                                                             \
    "firmprof needs `#define configRECORD_STACK_HIGH_ADDRESS 1` in FreeRTOSConfig.h (V10 or later)"
#endif

#ifdef configIDLE_TASK_NAME
#define FIRMPROF_IDLE_NAME configIDLE_TASK_NAME
#else
#define FIRMPROF_IDLE_NAME "IDLE"
#endif

#define FIRMPROF_OS_TASKS 1

/* The stack ends at the stack pointer that the port was given to start the task with. */
FIRMPROF_INLINE void firmprof_freertos_describe(const void *handle, struct firmprof_task *task)
{
    const StaticTask_t *tcb = handle;
    uint32_t low = (uint32_t)(uintptr_t)tcb->pxDummy6, high = (uint32_t)(uintptr_t)tcb->pxDummy8;
    task->id = firmprof_task_id((uint32_t)(uintptr_t)tcb, tcb->ucDummy7, sizeof tcb->ucDummy7);
    task->stack.start = low;
    task->stack.size = high - low;
    task->handle = tcb;
}

FIRMPROF_INLINE const char *firmprof_os_task_name(const struct firmprof_task *task)
{
    return (const char *)((const StaticTask_t *)task->handle)->ucDummy7;
}

/* By priority and name, which under SMP ends in the core's number. */
FIRMPROF_INLINE bool firmprof_os_task_is_idle(const struct firmprof_task *task)
{
    const char *name = firmprof_os_task_name(task), *idle = FIRMPROF_IDLE_NAME;
    for (; *idle && *name == *idle; idle++)
        name++;
    bool cut = name == firmprof_os_task_name(task) + configMAX_TASK_NAME_LEN - 1;
    name += *name >= '0' && *name <= '9';
    return (!*idle || cut) && !*name && ((const StaticTask_t *)task->handle)->uxDummy5 == 0;
}

#endif
