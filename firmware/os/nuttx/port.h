/* NuttX on Cortex-M and RISC-V, on one core or SMP. docs/nuttx.md is the guide. */
#ifndef FIRMPROF_OS_NUTTX_PORT_H
#define FIRMPROF_OS_NUTTX_PORT_H

#include <nuttx/sched.h>

#include "../identity.h"

#ifndef CONFIG_FIRMPROF
#error "under NuttX, add firmprof as an application and enable CONFIG_FIRMPROF: see docs/nuttx.md"
#endif

#define FIRMPROF_OS_TASKS 1
#define FIRMPROF_OS_OWNS_SYSTICK 1
#define FIRMPROF_OS_SOURCE "os/nuttx/control.c"

_Static_assert(offsetof(struct tcb_s, name) % 4 == 0, "task names are read by the word");

/* Unlike the head of the ready list, g_running_tasks changes only as the context does. */
FIRMPROF_INLINE void firmprof_nuttx_describe(struct firmprof_task *task)
{
    const struct tcb_s *tcb = g_running_tasks[FIRMPROF_CORES > 1 ? firmprof_arch_core() : 0];
    if (!tcb)
        return;
    task->id = firmprof_task_id((uint32_t)tcb->pid, tcb->name, sizeof tcb->name);
    task->stack.start = (uint32_t)(uintptr_t)tcb->stack_base_ptr;
    task->stack.size = (uint32_t)tcb->adj_stack_size;
    task->handle = tcb;
}

FIRMPROF_INLINE uint32_t firmprof_os_current_task(void)
{
    struct firmprof_task task = {0, {0, 0}, NULL};
    firmprof_nuttx_describe(&task);
    return firmprof_id_if_caller(&task);
}

FIRMPROF_INLINE void firmprof_os_task(const struct firmprof_registers *registers,
                                      struct firmprof_task *task)
{
    if (firmprof_arch_interrupt(registers))
        return;
    firmprof_nuttx_describe(task);
    /* A task that exits names its successor while it still runs. */
    if (FIRMPROF_UNLIKELY(!firmprof_is_on_stack(task, firmprof_interrupted_sp(registers))))
        task->id = 0;
}

FIRMPROF_INLINE bool firmprof_os_is_exit(const struct firmprof_task *task,
                                         struct firmprof_frame frame, uint32_t top)
{
    return firmprof_leaves_stack_empty(task, frame, top);
}

FIRMPROF_INLINE const char *firmprof_os_task_name(const struct firmprof_task *task)
{
    return ((const struct tcb_s *)task->handle)->name;
}

FIRMPROF_INLINE bool firmprof_os_task_is_idle(const struct firmprof_task *task)
{
    return ((const struct tcb_s *)task->handle)->pid < FIRMPROF_CORES;
}

#endif
