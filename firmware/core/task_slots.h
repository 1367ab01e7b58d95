/* What one core's sampler remembers of the tasks. */
#ifndef FIRMPROF_CORE_TASK_SLOTS_H
#define FIRMPROF_CORE_TASK_SLOTS_H

#include "../ports.h"

#define FIRMPROF_NAMED_TASKS (FIRMPROF_TASK_SLOTS + 20)

/* Frames are put aside four at a time. */
#define FIRMPROF_SLOT_FRAMES                                                                       \
    ((FIRMPROF_TASK_FRAMES + 3 < FIRMPROF_MAX_DEPTH ? FIRMPROF_TASK_FRAMES + 3                     \
                                                    : FIRMPROF_MAX_DEPTH) /                        \
     4 * 4)

/* A task's last stack, put aside while other tasks are sampled. */
struct firmprof_task_slot {
    uint32_t id;
    struct firmprof_task_slot *next; /* whose task was sampled after this one, last time */
    uint32_t top;
    uint16_t depth, reusable;
    uint16_t sent_depth;
    uint8_t end;
    uint8_t binding; /* the slot's number plus 1, if the host has been told since the last key */
    struct firmprof_frame frames[FIRMPROF_SLOT_FRAMES ? FIRMPROF_SLOT_FRAMES : 1];
};

struct firmprof_tasks {
    struct firmprof_task_slot *current;
    uint32_t victim;
    uint32_t named_count;
    uint32_t named[FIRMPROF_NAMED_TASKS]; /* the ids whose names the host has had, oldest first */
    struct firmprof_task_slot slots[FIRMPROF_TASK_SLOTS];
};

#endif
