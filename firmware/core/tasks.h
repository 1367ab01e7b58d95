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

FIRMPROF_INLINE void firmprof_copy_frames(struct firmprof_frame *to,
                                          const struct firmprof_frame *from, uint32_t count)
{
    for (const struct firmprof_frame *end = from + count; from != end;) {
        *to++ = *from++;
        __asm__("" : "+r"(to)); /* or the compiler calls memcpy, which may be in flash */
    }
}

/* Before the walk: makes `core->stack` the last stack of task `id`. */
FIRMPROF_INLINE void firmprof_tasks_switch(struct firmprof_core *core, uint32_t id)
{
    struct firmprof_tasks *tasks = &core->tasks;
    struct firmprof_stack *stack = &core->stack;
    struct firmprof_task_slot *slot = &tasks->slots[tasks->current];
    if (slot->id == id)
        return;

    slot->top = stack->top;
    slot->end = (uint8_t)stack->end;
    slot->depth = (uint16_t)firmprof_at_most(stack->depth, FIRMPROF_TASK_FRAMES);
    slot->reusable = (uint16_t)firmprof_at_most(stack->reusable, FIRMPROF_TASK_FRAMES);
    slot->sent_depth = (uint16_t)core->encoder.depth;
    firmprof_copy_frames(slot->frames, stack->frames, slot->depth);

    for (slot = tasks->slots; slot->id != id;) {
        if (++slot == tasks->slots + FIRMPROF_TASK_SLOTS) {
            tasks->victim = tasks->victim + 1 == FIRMPROF_TASK_SLOTS ? 0 : tasks->victim + 1;
            slot = &tasks->slots[tasks->victim];
            slot->id = id;
            slot->depth = slot->reusable = 0;
            slot->bound = false;
        }
    }
    tasks->current = (uint32_t)(slot - tasks->slots);
    stack->top = slot->top;
    stack->end = (enum firmprof_end)slot->end;
    stack->depth = slot->depth;
    stack->reusable = slot->reusable;
    core->encoder.depth = slot->sent_depth;
    firmprof_copy_frames(stack->frames, slot->frames, slot->depth);

    struct firmprof_encoder *encoder = &core->encoder;
    if (slot->bound && encoder->limit - encoder->at >= 2) {
        *encoder->at++ = FIRMPROF_RECORD_SWITCH;
        *encoder->at++ = (uint8_t)tasks->current;
    } else {
        slot->bound = false;
        encoder->news |= FIRMPROF_NEWS_TASK;
    }
}

/* At a key. */
FIRMPROF_INLINE void firmprof_tasks_forget(struct firmprof_core *core)
{
    struct firmprof_tasks *tasks = &core->tasks;
    for (unsigned i = 0; i < FIRMPROF_TASK_SLOTS; i++)
        tasks->slots[i].bound = false;
    tasks->named[tasks->forget++ % (1 << FIRMPROF_NAMED_BITS)] = 0;
    core->encoder.news |= FIRMPROF_NEWS_TASK;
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
    struct firmprof_task_slot *slot = &tasks->slots[tasks->current];
    if (slot->bound)
        return true;

    uint32_t *named = &tasks->named[firmprof_dictionary_slot(task->id, FIRMPROF_NAMED_BITS)];
    bool unnamed = task->id && *named != task->id;
    size_t note_bytes = unnamed ? 4 + FIRMPROF_VARINT_MAX_BYTES + FIRMPROF_TASK_NAME_BYTES : 0;
    if (!firmprof_packet_reserve(core, 2 + FIRMPROF_VARINT_MAX_BYTES + note_bytes))
        return false;

    uint8_t *at = core->encoder.at;
    if (unnamed) {
        at = firmprof_put_task_note(at, task);
        *named = task->id;
    }
    *at++ = FIRMPROF_RECORD_BIND;
    *at++ = (uint8_t)tasks->current;
    core->encoder.at = firmprof_put_varint(at, task->id);
    core->encoder.depth = 0;
    slot->bound = true;
    return true;
}

#else

#define firmprof_tasks_switch(core, id) ((void)0)
#define firmprof_tasks_forget(core) ((void)0)
#define firmprof_tasks_announce(core, task) ((void)(task), true)

#endif
#endif
