/* What an operating system's port provides. It also defines FIRMPROF_OS_TASKS as 1 if it has tasks.
 * All but firmprof_os_start run in the sampler, above the kernel's locks. */
#ifndef FIRMPROF_CONTRACT_OS_H
#define FIRMPROF_CONTRACT_OS_H

#include "../../common/table.h"
#include "arch.h"

struct firmprof_task {
    uint32_t id; /* 0 outside any task: before the scheduler runs, or in a handler */
    struct firmprof_range stack; /* size 0 if unknown: the image's RAM bounds the walk instead */
    const void *handle;          /* for the port's own use */
};

/* Called by firmprof_start before sampling begins. Returns 0 or an enum firmprof_error. */
FIRMPROF_INLINE int firmprof_os_start(void);

/* Fills in `task`, which starts out zeroed, for the interrupted code. */
FIRMPROF_INLINE void firmprof_os_task(const struct firmprof_registers *registers,
                                      struct firmprof_task *task);

/* Whether `frame` is where the task's entry function would return to. */
FIRMPROF_INLINE bool firmprof_os_is_exit(const struct firmprof_task *task,
                                         struct firmprof_frame frame);

/* The task's name, or NULL; and whether it only waits for other work. Asked rarely. */
FIRMPROF_INLINE const char *firmprof_os_task_name(const struct firmprof_task *task);
FIRMPROF_INLINE bool firmprof_os_task_is_idle(const struct firmprof_task *task);

#endif
