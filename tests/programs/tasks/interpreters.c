/* Eight busy tasks with realistic stacks: each runs the JavaScript workload in its own engine. */
#define main workload_main
#include "../../../examples/workloads/duktape/main.c"
#undef main

#define STACK_WORDS 4096
#define TASKS 8
#ifndef MILLISECONDS
#define MILLISECONDS 8000
#endif
#include "support.h"

static volatile unsigned ready;

static void *reallocate(void *unused, void *memory, size_t size)
{
    (void)unused;
    vTaskSuspendAll();
    memory = realloc(memory, size);
    xTaskResumeAll();
    return memory;
}

static void *allocate(void *unused, size_t size)
{
    return reallocate(unused, NULL, size);
}

static void release(void *unused, void *memory)
{
    (void)unused;
    vTaskSuspendAll();
    free(memory);
    xTaskResumeAll();
}

static void interpret(void *first_round)
{
    duk_context *own = duk_create_heap(allocate, reallocate, release, NULL, NULL);
    if (!own || duk_peval_string_noresult(own, script) != 0)
        exit(5);
    __atomic_fetch_add(&ready, 1, __ATOMIC_RELAXED);
    for (unsigned number = (uintptr_t)first_round;; number++) {
        duk_get_global_string(own, "round");
        duk_push_uint(own, number);
        if (duk_pcall(own, 1) != DUK_EXEC_SUCCESS || !duk_get_boolean(own, -1))
            exit(6);
        duk_pop(own);
    }
}

static void director(void *unused)
{
    (void)unused;
    while (ready < TASKS)
        vTaskDelay(TICKS(10));
    begin();
    vTaskDelay(TICKS(MILLISECONDS));
    finish();
}

int main(void)
{
    static Task tasks[TASKS + 1];
    for (uintptr_t n = 0; n < TASKS; n++)
        spawn(&tasks[n], interpret, (char[]){'s', 'c', 'r', 'i', 'p', 't', (char)('0' + n), 0}, 1,
              (void *)(100 * n));
    spawn(&tasks[TASKS], director, "director", 3, NULL);
    vTaskStartScheduler();
}
