/* Which task a halted core runs, and finding one by name, in few requests. */
#pragma once

#include "input/gdb/kernel.h"
#include "profile/profile.h"

typedef struct {
    Kernel *kernel; /* NULL if the image has none that is known */
    Profile *profile;
    GArray *known; /* SeenTask */
} Tasks;

typedef struct {
    KernelTask task;
    TaskId id; /* 0 until a sample needs it */
    bool ran;  /* the kernel has named it as the current task */
} SeenTask;

Tasks tasks_new(const Image *image, Profile *profile);
void tasks_clear(Tasks *tasks);

/* Each result is valid until the next call, and is NULL if there is no such task. */
SeenTask *tasks_at(Tasks *tasks, Unwinder *unwinder, uint32_t block);
SeenTask *tasks_current(Tasks *tasks, Unwinder *unwinder, unsigned core);

/* The task on whose stack `sp` lies, given that the core runs with it. */
SeenTask *tasks_running(Tasks *tasks, Unwinder *unwinder, unsigned core, uint32_t sp);

/* By name, or by its block's address. Appends the names of the others to `others`. */
SeenTask *tasks_find(Tasks *tasks, Unwinder *unwinder, const char *wanted, GString *others);

/* False also where the top of the stack is not known yet. */
bool tasks_stack_holds(const StackBounds *stack, uint32_t sp);

/* Of two readings of one block. */
bool tasks_same(const KernelTask *a, const KernelTask *b);

/* 0 for NULL. */
TaskId tasks_id(Tasks *tasks, SeenTask *seen);
