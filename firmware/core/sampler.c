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

/* Finds the known memory that `sp` points into, or else says why there can be no walk. */
FIRMPROF_IN_SAMPLER FIRMPROF_COLD static enum firmprof_end
firmprof_find_stack(struct firmprof_core *core, uint32_t sp)
{
    const struct firmprof_table *table = firmprof_table_get();
    const struct firmprof_range *range = &FIRMPROF_TASK_OF(&core->target)->stack, *end = range + 1;
    enum firmprof_end failure = FIRMPROF_END_SWITCHING;
    if (!table->region_count)
        return FIRMPROF_END_UNPREPARED;
    if (!range->size) {
        range = firmprof_table_ram(table);
        end = range + table->ram_count;
        failure = FIRMPROF_END_BAD_STACK;
    }
    for (; range != end && sp % 4 == 0; range++) {
        if (sp - range->start <= range->size) {
            core->bounds = *range;
            return FIRMPROF_END_COUNT;
        }
    }
    return failure;
}

/* Each step is a function of its own, so that only one step's registers are on the stack at once.
 */
FIRMPROF_IN_SAMPLER static void firmprof_sample_stack(struct firmprof_core *core)
{
    core = firmprof_known(core);
    const struct firmprof_registers *registers = core->target.registers;
    struct firmprof_frame frame;
    enum firmprof_end end = firmprof_arch_frame(registers, &frame);
    core->encoder.next_state = firmprof_arch_interrupt(registers) << 4;

    /* Without tasks, the last sample's bounds nearly always hold again. */
    if (FIRMPROF_OS_TASKS)
        core->bounds = firmprof_table_get()->region_count ? FIRMPROF_TASK_OF(&core->target)->stack
                                                          : (struct firmprof_range){0, 0};
    if (end == FIRMPROF_END_COUNT &&
        FIRMPROF_UNLIKELY(frame.sp - core->bounds.start >= core->bounds.size || frame.sp % 4))
        end = firmprof_find_stack(core, frame.sp);

    if (FIRMPROF_LIKELY(end == FIRMPROF_END_COUNT))
        firmprof_arch_walk(&core->stack, &core->target, firmprof_table_get(), frame,
                           core->bounds.start + core->bounds.size);
    else
        firmprof_stack_flat(&core->stack, frame.address, end);
}

FIRMPROF_INLINE void firmprof_record(struct firmprof_core *core,
                                     const struct firmprof_registers *registers)
{
    (void)registers;
#if FIRMPROF_OS_TASKS
    struct firmprof_task task = {0, {0, 0}, NULL};
    firmprof_os_task(registers, &task);
    core->target.task = task;
    firmprof_tasks_switch(core, task.id);
#endif
    firmprof_sample_stack(core);
    firmprof_encode(core);
    firmprof_drain_in_sampler(core);
}

FIRMPROF_IN_SAMPLER __attribute__((used)) void
firmprof_sample(const struct firmprof_registers *registers)
{
    struct firmprof_core *core = firmprof_this_core();
    core->target.registers = registers;
    if (!firmprof_schedule_begin(core))
        return;
    if (FIRMPROF_UNLIKELY(core->listener))
        core->listener(core, core->target.registers);
    else
        firmprof_record(core, core->target.registers);
    firmprof_schedule_next(core);
}
