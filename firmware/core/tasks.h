/* Keeps each task's last stack, so that a sample after a task switch is still a small change. */
#ifndef FIRMPROF_CORE_TASKS_H
#define FIRMPROF_CORE_TASKS_H

#include "packet.h"

#if FIRMPROF_OS_TASKS

#define FIRMPROF_TASK_NAME_BYTES 32u

FIRMPROF_INLINE uint32_t firmprof_at_most(uint32_t value, uint32_t limit)
{
    return value < limit ? value : limit;
}

/* Rounds `count` up to a multiple of four. Never through memcpy, which may be in flash. */
FIRMPROF_INLINE void firmprof_copy_frames(struct firmprof_frame *to,
                                          const struct firmprof_frame *from, uint32_t count)
{
    const struct firmprof_frame *end = from + count;
    if (!FIRMPROF_SLOT_FRAMES)
        return;
    do {
#ifdef __thumb2__
        __asm__ volatile("ldmia %1!, {r2, r3, r4, r5}\n\tstmia %0!, {r2, r3, r4, r5}\n\t"
                         "ldmia %1!, {r2, r3, r4, r5}\n\tstmia %0!, {r2, r3, r4, r5}"
                         : "+r"(to), "+r"(from)::"r2", "r3", "r4", "r5", "memory");
#else
#pragma GCC unroll 4
        for (unsigned i = 0; i < 4; i++) {
            ((volatile struct firmprof_frame *)to)[i].address = from[i].address;
            ((volatile struct firmprof_frame *)to)[i].sp = from[i].sp;
        }
        to += 4;
        from += 4;
#endif
    } while (from < end);
}

FIRMPROF_INLINE void firmprof_tasks_save(const struct firmprof_core *core,
                                         struct firmprof_task_slot *slot)
{
    const struct firmprof_stack *stack = &core->stack;
    uint32_t depth = firmprof_at_most(stack->depth, FIRMPROF_SLOT_FRAMES);
    slot->top = stack->top;
    slot->end = (uint8_t)stack->end;
    slot->depth = (uint16_t)depth;
    slot->reusable = (uint16_t)firmprof_at_most(stack->reusable, FIRMPROF_SLOT_FRAMES);
    slot->sent_depth = (uint16_t)core->encoder.depth;
    firmprof_copy_frames(slot->frames, stack->frames, depth);
}

FIRMPROF_INLINE void firmprof_tasks_restore(struct firmprof_core *core,
                                            const struct firmprof_task_slot *slot)
{
    struct firmprof_stack *stack = &core->stack;
    stack->top = slot->top;
    stack->end = (enum firmprof_end)slot->end;
    stack->depth = slot->depth;
    stack->reusable = slot->reusable;
    core->encoder.depth = slot->sent_depth;
    firmprof_copy_frames(stack->frames, slot->frames, slot->depth);
}

/* The slot of task `id`. A task that has none takes another's. */
FIRMPROF_INLINE struct firmprof_task_slot *firmprof_tasks_find(struct firmprof_tasks *tasks,
                                                               uint32_t id)
{
    struct firmprof_task_slot *slot = tasks->slots;
    for (; slot != tasks->slots + FIRMPROF_TASK_SLOTS; slot++)
        if (slot->id == id)
            return slot;
    tasks->victim = tasks->victim + 1 == FIRMPROF_TASK_SLOTS ? 0 : tasks->victim + 1;
    slot = &tasks->slots[tasks->victim];
    slot->id = id;
    slot->depth = slot->reusable = slot->binding = 0;
    return slot;
}

/* Before the walk: makes `core->stack` the last stack of task `id`. */
FIRMPROF_INLINE void firmprof_tasks_switch(struct firmprof_core *core, uint32_t id)
{
    struct firmprof_task_slot *last = core->tasks.current, *slot = last->next;
    if (last->id == id)
        return;
    firmprof_tasks_save(core, last);
    if (slot->id != id)
        slot = last->next = firmprof_tasks_find(&core->tasks, id);
    core->tasks.current = slot;
    firmprof_tasks_restore(core, slot);

    struct firmprof_encoder *encoder = &core->encoder;
    uint8_t *at = encoder->at;
    unsigned binding = slot->binding;
    if (FIRMPROF_LIKELY(binding && encoder->limit - at >= 2)) {
        encoder->at = at + 2;
        at[0] = FIRMPROF_RECORD_SWITCH;
        at[1] = (uint8_t)(binding - 1);
    } else {
        slot->binding = 0;
        encoder->news |= FIRMPROF_NEWS_TASK;
    }
}

/* Before a run's first sample. */
FIRMPROF_INLINE void firmprof_tasks_begin(struct firmprof_core *core)
{
    struct firmprof_tasks *tasks = &core->tasks;
    for (unsigned i = 0; i < FIRMPROF_TASK_SLOTS; i++)
        tasks->slots[i].next = tasks->slots;
    tasks->current = tasks->slots;
    tasks->named_count = 0;
}

/* At a key. The oldest name is sent again, for a host that joins late or has missed a packet. */
FIRMPROF_INLINE void firmprof_tasks_forget(struct firmprof_core *core)
{
    struct firmprof_tasks *tasks = &core->tasks;
    for (unsigned i = 0; i < FIRMPROF_TASK_SLOTS; i++)
        tasks->slots[i].binding = 0;
    core->encoder.news |= FIRMPROF_NEWS_TASK;

    if (FIRMPROF_TRANSPORT_OVERWRITES)
        tasks->named_count = 0;
    if (tasks->named_count) {
        tasks->named_count--;
        for (volatile uint32_t *id = tasks->named; id != tasks->named + tasks->named_count; id++)
            id[0] = id[1];
    }
}

FIRMPROF_INLINE bool firmprof_tasks_is_named(const struct firmprof_tasks *tasks, uint32_t id)
{
    for (uint32_t i = 0; i < tasks->named_count; i++)
        if (tasks->named[i] == id)
            return true;
    return false;
}

FIRMPROF_INLINE uint8_t *firmprof_put_task_note(uint8_t *note, const struct firmprof_task *task)
{
    uint8_t *at = firmprof_put_varint(note + 3, task->id);
    *at++ = firmprof_os_task_is_idle(task) ? FIRMPROF_TASK_IDLE : 0;
    const char *name = firmprof_os_task_name(task);
    for (unsigned i = 0; name && i < FIRMPROF_TASK_NAME_BYTES && name[i]; i++)
        *at++ = (uint8_t)name[i];
    note[0] = FIRMPROF_RECORD_NOTE;
    note[1] = FIRMPROF_NOTE_TASK;
    note[2] = (uint8_t)(at - note - 3);
    return at;
}

/* Tells the host whose slot is current, and the task's name, if it does not know. */
FIRMPROF_INLINE bool firmprof_tasks_announce(struct firmprof_core *core,
                                             const struct firmprof_task *task)
{
    struct firmprof_tasks *tasks = &core->tasks;
    struct firmprof_task_slot *slot = tasks->current;
    if (slot->binding)
        return true;

    bool unnamed = task->id && !firmprof_tasks_is_named(tasks, task->id);
    size_t note_bytes = unnamed ? 4 + FIRMPROF_VARINT_MAX_BYTES + FIRMPROF_TASK_NAME_BYTES : 0;
    if (!firmprof_packet_reserve(core, 2 + FIRMPROF_VARINT_MAX_BYTES + note_bytes))
        return false;

    uint8_t *at = core->encoder.at;
    if (unnamed) {
        at = firmprof_put_task_note(at, task);
        if (tasks->named_count < FIRMPROF_NAMED_TASKS)
            tasks->named[tasks->named_count++] = task->id;
    }
    *at++ = FIRMPROF_RECORD_BIND;
    *at++ = (uint8_t)(slot - tasks->slots);
    core->encoder.at = firmprof_put_varint(at, task->id);
    core->encoder.depth = 0;
    slot->binding = (uint8_t)(slot - tasks->slots + 1);
    return true;
}

#else

#define firmprof_tasks_begin(core) ((void)0)
#define firmprof_tasks_switch(core, id) ((void)0)
#define firmprof_tasks_forget(core) ((void)0)
#define firmprof_tasks_announce(core, task) ((void)(task), true)

#endif
#endif
