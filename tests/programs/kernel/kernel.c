/* A pre-emptive scheduler with priorities, time slices and several cores. */
#include <board.h>
#include <stdbool.h>
#include <string.h>

#include "cpu.h"

#define MAX_TASKS 48
#define IDLE_WORDS 128

#if configNUMBER_OF_CORES > 1
TaskHandle_t volatile pxCurrentTCBs[configNUMBER_OF_CORES];
#define CURRENT pxCurrentTCBs[cpu_core()]
#else
TaskHandle_t volatile pxCurrentTCB;
#define CURRENT pxCurrentTCB
#endif

/* The task that has waited longest for its turn comes first. */
static TaskHandle_t tasks[MAX_TASKS];
static unsigned task_count;
static volatile TickType_t now;
static volatile unsigned suspended;
static volatile bool switch_held_off;
static bool started, locked;

static uint32_t enter(void)
{
    uint32_t state = cpu_mask();
    while (configNUMBER_OF_CORES > 1 && __atomic_test_and_set(&locked, __ATOMIC_ACQUIRE))
        cpu_relax();
    return state;
}

static void leave(uint32_t state)
{
    __atomic_clear(&locked, __ATOMIC_RELEASE);
    cpu_unmask(state);
}

static void unlist(unsigned index)
{
    for (task_count--; index < task_count; index++)
        tasks[index] = tasks[index + 1];
}

StackType_t *kernel_switch(StackType_t *saved_sp)
{
    uint32_t state = enter();
    TaskHandle_t old = CURRENT;
    if (old && old->running) {
        old->saved_sp = saved_sp;
        old->running = false;
    }
    switch_held_off = suspended;
    if (!suspended || !old) {
        unsigned best = MAX_TASKS;
        for (unsigned i = 0; i < task_count; i++)
            if (!tasks[i]->running && !tasks[i]->ticks_to_sleep &&
                tasks[i]->affinity >> cpu_core() & 1 &&
                (best == MAX_TASKS || tasks[i]->uxDummy5 > tasks[best]->uxDummy5))
                best = i;
        CURRENT = tasks[best];
        unlist(best);
        tasks[task_count++] = CURRENT;
    }
    CURRENT->running = true;
    StackType_t *sp = CURRENT->saved_sp;
    leave(state);
    return sp;
}

void kernel_tick(void)
{
    if (cpu_core() != 0)
        return;
    uint32_t state = enter();
    now++;
    for (unsigned i = 0; i < task_count; i++)
        if (tasks[i]->ticks_to_sleep && tasks[i]->ticks_to_sleep != portMAX_DELAY)
            tasks[i]->ticks_to_sleep--;
    leave(state);
}

TaskHandle_t xTaskCreateStatic(TaskFunction_t entry, const char *name, uint32_t words,
                               void *argument, UBaseType_t priority, StackType_t *stack,
                               StaticTask_t *task)
{
    StackType_t *top = (StackType_t *)((uintptr_t)(stack + words - 1) & ~(uintptr_t)15);
    *task = (StaticTask_t){.saved_sp = cpu_first_context(top, entry, argument),
                           .uxDummy5 = priority,
                           .pxDummy6 = stack,
                           .pxDummy8 = top,
                           .affinity = ~0ul};
    strncpy((char *)task->ucDummy7, name, configMAX_TASK_NAME_LEN - 1);
    uint32_t state = enter();
    tasks[task_count++] = task;
    /* As in FreeRTOS, there is a current task before any runs. */
    if (!started && configNUMBER_OF_CORES == 1)
        CURRENT = task;
    leave(state);
    return task;
}

void vTaskDelete(TaskHandle_t other)
{
    uint32_t state = enter();
    for (unsigned i = 0; i < task_count; i++)
        if (tasks[i] == other)
            unlist(i);
    leave(state);
}

/* Sleeps with every interrupt masked, as tickless idle does. */
static void idle(void *unused)
{
    (void)unused;
    for (;;) {
        uint32_t state = board_mask();
        board_sleep();
        board_unmask(state);
    }
}

void vTaskStartScheduler(void)
{
    static StaticTask_t idlers[configNUMBER_OF_CORES];
    static StackType_t stacks[configNUMBER_OF_CORES][IDLE_WORDS];
    for (unsigned core = 0; core < configNUMBER_OF_CORES; core++) {
        const char *name = configNUMBER_OF_CORES == 1 ? "IDLE" : core ? "IDLE1" : "IDLE0";
        xTaskCreateStatic(idle, name, IDLE_WORDS, NULL, 0, stacks[core], &idlers[core]);
    }
    started = true;
#if configNUMBER_OF_CORES > 1
    board_start_core(cpu_start);
#endif
    cpu_start();
}

BaseType_t xTaskGetSchedulerState(void)
{
    return started ? taskSCHEDULER_RUNNING : taskSCHEDULER_NOT_STARTED;
}

TickType_t xTaskGetTickCount(void)
{
    return now;
}

static void sleep_unless_notified(TickType_t ticks, bool awaits_notice)
{
    uint32_t state = enter();
    CURRENT->awaits_notice = awaits_notice;
    if (!awaits_notice || !CURRENT->notified)
        CURRENT->ticks_to_sleep = ticks;
    leave(state);
    cpu_yield();
}

void vTaskDelay(TickType_t ticks)
{
    sleep_unless_notified(ticks, false);
}

void xTaskNotifyGive(TaskHandle_t task)
{
    uint32_t state = enter();
    task->notified = true;
    if (task->awaits_notice)
        task->ticks_to_sleep = 0;
    leave(state);
}

uint32_t ulTaskNotifyTake(BaseType_t clear, TickType_t ticks)
{
    (void)clear;
    sleep_unless_notified(ticks, true);
    uint32_t state = enter(), notified = CURRENT->notified;
    CURRENT->notified = false;
    leave(state);
    return notified;
}

void vTaskSuspendAll(void)
{
    suspended++;
}

BaseType_t xTaskResumeAll(void)
{
    if (--suspended == 0 && switch_held_off)
        cpu_yield();
    return 0;
}

UBaseType_t vTaskCoreAffinityGet(TaskHandle_t self)
{
    (void)self;
    uint32_t state = enter();
    UBaseType_t cores = CURRENT->affinity;
    leave(state);
    return cores;
}

void vTaskCoreAffinitySet(TaskHandle_t self, UBaseType_t cores)
{
    (void)self;
    uint32_t state = enter();
    CURRENT->affinity = cores;
    leave(state);
    cpu_yield();
}
