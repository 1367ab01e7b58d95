/* firmprof's port to kernel.c. */
#pragma once

#include "contract/os.h"
#include "kernel.h"

#define FIRMPROF_OS_TASKS 1

static int firmprof_os_start(uint32_t rate)
{
    return firmprof_start_core(rate);
}

static int firmprof_os_stop(void)
{
    return firmprof_stop_core();
}

FIRMPROF_INLINE bool firmprof_os_attach_timer(void)
{
    return true;
}

FIRMPROF_INLINE uint32_t firmprof_os_current_task(void)
{
    return (uintptr_t)kernel_current;
}

FIRMPROF_INLINE void firmprof_os_task(const struct firmprof_registers *registers,
                                      struct firmprof_task *task)
{
    const Task *current = kernel_current;
    if (!current || firmprof_arch_interrupt(registers))
        return;
    task->id = (uintptr_t)current;
    task->stack = (struct firmprof_range){(uintptr_t)current->stack, sizeof current->stack};
    task->handle = current;
}

FIRMPROF_INLINE bool firmprof_os_is_exit(const struct firmprof_task *task,
                                         struct firmprof_frame frame, uint32_t top)
{
    (void)top;
    return task->id && frame.address == (uintptr_t)kernel_exit;
}

FIRMPROF_INLINE const char *firmprof_os_task_name(const struct firmprof_task *task)
{
    return task->handle ? ((const Task *)task->handle)->name : NULL;
}

FIRMPROF_INLINE bool firmprof_os_task_is_idle(const struct firmprof_task *task)
{
    (void)task;
    return false;
}
