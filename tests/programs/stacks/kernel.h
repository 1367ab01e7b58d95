#pragma once

#include <stdint.h>

/* The task's own frames, then one exception frame and its padding. */
#ifdef __ARM_FP
#define TASK_WORDS (4 + 26 + 2)
#else
#define TASK_WORDS (12 + 8 + 2)
#endif
#define TASK_COUNT 2

typedef struct {
    uint32_t *sp;
    uint32_t exc_return, r4_to_r7[4];
    const char *name;
    uint32_t canary;
    uint32_t stack[TASK_WORDS] __attribute__((aligned(8)));
} Task;

extern Task kernel_tasks[TASK_COUNT];
extern Task *volatile kernel_current;

/* Where a task's function would return to. */
void kernel_exit(void);
