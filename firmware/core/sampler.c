/* The timer interrupt: weigh, walk, encode, rearm. */

#include "drain.h"
#include "encoder.h"
#include "schedule.h"
#include "table.h"

#ifdef FIRMPROF_ARCH_WALK
#include FIRMPROF_ARCH_WALK
#else
#define firmprof_arch_walk(stack, target, table, frame, top)                                       \
    firmprof_walk(stack, target, table, FIRMPROF_CPU, frame, top)
#endif

struct firmprof_core firmprof_cores[FIRMPROF_CORES];

/* The end of the known memory that `sp` points into, or 0. */
FIRMPROF_INLINE uint32_t firmprof_stack_top(const struct firmprof_table *table,
                                            const struct firmprof_task *task, uint32_t sp)
{
    const struct firmprof_range *range = &task->stack, *end = range + 1;
    if (!range->size) {
        range = firmprof_table_ram(table);
        end = range + table->ram_count;
    }
    for (; range != end; range++)
        if (sp - range->start <= range->size)
            return range->start + range->size;
    return 0;
}

/* Each step is a function of its own, so that only one step's registers are on the stack at once.
 */
FIRMPROF_IN_SAMPLER static void firmprof_sample_stack(struct firmprof_core *core,
                                                      const struct firmprof_registers *registers)
{
    const struct firmprof_table *table = firmprof_table_get();
    const struct firmprof_target target = {registers, FIRMPROF_TASK_OF(core)};
    core->encoder.next_state = firmprof_arch_interrupt(registers) << 4;

    struct firmprof_frame frame;
    enum firmprof_end end = firmprof_arch_frame(registers, &frame);
    if (FIRMPROF_LIKELY(end == FIRMPROF_END_COUNT)) {
        uint32_t top = firmprof_stack_top(table, target.task, frame.sp);
        if (FIRMPROF_UNLIKELY(!table->region_count)) {
            end = FIRMPROF_END_UNPREPARED;
        } else if (FIRMPROF_UNLIKELY(!top || frame.sp % 4)) {
            end = target.task->stack.size ? FIRMPROF_END_SWITCHING : FIRMPROF_END_BAD_STACK;
        } else {
            firmprof_arch_walk(&core->stack, &target, table, frame, top);
            return;
        }
    }
    firmprof_stack_flat(&core->stack, frame.address, end);
}

FIRMPROF_INLINE void firmprof_record(struct firmprof_core *core,
                                     const struct firmprof_registers *registers)
{
#if FIRMPROF_OS_TASKS
    core->task = (struct firmprof_task){0, {0, 0}, NULL};
    firmprof_os_task(registers, &core->task);
    firmprof_tasks_switch(core, core->task.id);
#endif
    firmprof_sample_stack(core, registers);
    firmprof_encode(core);
    firmprof_drain_in_sampler(core);
}

FIRMPROF_IN_SAMPLER __attribute__((used)) void
firmprof_sample(const struct firmprof_registers *registers)
{
    struct firmprof_core *core = firmprof_this_core();
    if (!firmprof_schedule_begin(core))
        return;
    if (FIRMPROF_UNLIKELY(core->listener))
        core->listener(core, registers);
    else
        firmprof_record(core, registers);
    firmprof_schedule_next(core);
}
