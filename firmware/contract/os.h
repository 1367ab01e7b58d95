/* What an operating system's port provides. It also defines:
 *   FIRMPROF_OS_TASKS   1 if it has tasks
 *   FIRMPROF_OS_SOURCE  optionally, a source that is compiled after the core's and sees its state
 */
#ifndef FIRMPROF_CONTRACT_OS_H
#define FIRMPROF_CONTRACT_OS_H

#include "../../common/table.h"
#include "arch.h"

/* Provided by the core: they start and stop sampling the calling core, and give the table. */
static int firmprof_start_core(uint32_t rate);
static int firmprof_stop_core(void);
FIRMPROF_INLINE const struct firmprof_table *firmprof_table_get(void);

/* The work of firmprof_start and firmprof_stop: to call those on each core that the system
 * schedules, and to see that the rings are drained. They return 0 or an enum firmprof_error. */
static int firmprof_os_start(uint32_t rate);
static int firmprof_os_stop(void);

/* Before a core's timer starts, with interrupts masked: routes its interrupt to the sampler, if the
 * system owns the vectors. Returns whether it could. */
FIRMPROF_INLINE bool firmprof_os_attach_timer(void);

/* The id of the task that calls this with interrupts masked, as the sampler would give it. */
FIRMPROF_INLINE uint32_t firmprof_os_current_task(void);

/* The rest runs in the sampler, above the kernel's locks. */

struct firmprof_task {
    uint32_t id; /* 0 outside any task: before the scheduler runs, or in a handler */
    struct firmprof_range stack; /* size 0 if unknown: the image's RAM bounds the walk instead */
    const void *handle;          /* for the port's own use */
};

/* Fills in `task`, which starts out zeroed, for the interrupted code. A task that takes over
 * another's memory must get another id, unless it has the same name too. */
FIRMPROF_INLINE void firmprof_os_task(const struct firmprof_registers *registers,
                                      struct firmprof_task *task);

/* Whether `frame` is where the task's entry function would return to. `top` is the end of the
 * stack being walked, which is the task's if that is known. */
FIRMPROF_INLINE bool firmprof_os_is_exit(const struct firmprof_task *task,
                                         struct firmprof_frame frame, uint32_t top);

/* The task's name, or NULL; and whether it only waits for other work. Asked rarely. */
FIRMPROF_INLINE const char *firmprof_os_task_name(const struct firmprof_task *task);
FIRMPROF_INLINE bool firmprof_os_task_is_idle(const struct firmprof_task *task);

#endif
