/* Bare metal: no tasks, and the image's RAM bounds every stack. */
#ifndef FIRMPROF_OS_NONE_H
#define FIRMPROF_OS_NONE_H

#include "../contract/os.h"

#define FIRMPROF_OS_TASKS 0

FIRMPROF_INLINE int firmprof_os_start(uint32_t rate)
{
    return firmprof_start_core(rate);
}

FIRMPROF_INLINE int firmprof_os_stop(void)
{
    return firmprof_stop_core();
}

FIRMPROF_INLINE bool firmprof_os_attach_timer(void)
{
    return true;
}

FIRMPROF_INLINE uint32_t firmprof_os_current_task(void)
{
    return 0;
}

FIRMPROF_INLINE void firmprof_os_task(const struct firmprof_registers *registers,
                                      struct firmprof_task *task)
{
    (void)registers;
    (void)task;
}

FIRMPROF_INLINE bool firmprof_os_is_exit(const struct firmprof_task *task,
                                         struct firmprof_frame frame, uint32_t top)
{
    (void)top;
    (void)task;
    (void)frame;
    return false;
}

FIRMPROF_INLINE const char *firmprof_os_task_name(const struct firmprof_task *task)
{
    (void)task;
    return NULL;
}

FIRMPROF_INLINE bool firmprof_os_task_is_idle(const struct firmprof_task *task)
{
    (void)task;
    return false;
}

#endif
