/* What one core's sampler remembers of the tasks. */
#ifndef FIRMPROF_CORE_TASK_SLOTS_H
#define FIRMPROF_CORE_TASK_SLOTS_H

#include "../ports.h"

#define FIRMPROF_NAMED_TASKS (FIRMPROF_TASK_SLOTS + 20)

/* A task's last stack, put aside while other tasks are sampled. */
struct firmprof_task_slot {
    uint32_t top;
    uint16_t depth, reusable;
    uint16_t sent_depth;
    uint8_t end;
    bool bound; /* the host has been told since the last key */
    struct firmprof_frame frames[FIRMPROF_TASK_FRAMES];
};

struct firmprof_tasks {
    uint32_t current, victim;
    uint32_t ids[FIRMPROF_TASK_SLOTS + 1]; /* of each slot's task; the last ends a search */
    uint32_t named_count;
    uint32_t named[FIRMPROF_NAMED_TASKS]; /* the ids whose names the host has had, oldest first */
    struct firmprof_task_slot slots[FIRMPROF_TASK_SLOTS];
};

#endif
