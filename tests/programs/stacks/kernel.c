/* A small preemptive kernel for Cortex-M: two tasks on the process stack, switched 20,000 times a
 * second. Each stack has room for the task and its saved state and no more, above a canary. */
#include "kernel.h"

#include "../spin.h"

#define ICSR (*(volatile uint32_t *)0xE000ED04)
#define PEND_SWITCH (1u << 28)
#define SWITCHES 20000
#define CANARY 0xC0FFEE42u

Task kernel_tasks[TASK_COUNT] = {{.name = "red"}, {.name = "blue"}};
Task *volatile kernel_current;
static volatile uint32_t switches;
static volatile float level = 1;

#define TASK(colour)                                                                               \
    FRAME static void colour##_leaf(void)                                                          \
    {                                                                                              \
        for (int i = 0; i < 20; i++)                                                               \
            __asm__ volatile("nop");                                                               \
    }                                                                                              \
    FRAME static void colour##_step(void)                                                          \
    {                                                                                              \
        colour##_leaf();                                                                           \
        level = level * 0.5f + 1;                                                                  \
    }                                                                                              \
    FRAME static void colour##_task(void)                                                          \
    {                                                                                              \
        for (;;)                                                                                   \
            colour##_step();                                                                       \
    }

TASK(red)
TASK(blue)

void kernel_exit(void)
{
    abort();
}

static void create(Task *task, void (*entry)(void))
{
    uint32_t *frame = task->stack + TASK_WORDS - 8;
    frame[5] = (uintptr_t)kernel_exit;
    frame[6] = (uintptr_t)entry & ~1u;
    frame[7] = 1u << 24;
    task->sp = frame;
    task->exc_return = 0xFFFFFFFD;
    task->canary = CANARY;
}

__attribute__((used)) Task *kernel_choose(void)
{
    if (++switches == SWITCHES) {
        firmprof_stop();
        exit(kernel_tasks[0].canary != CANARY || kernel_tasks[1].canary != CANARY);
    }
    return kernel_current = &kernel_tasks[switches % TASK_COUNT];
}

/* The tasks keep nothing in r8 to r11 or in s16 to s31. */
__attribute__((naked)) void PendSV_Handler(void)
{
    __asm__ volatile(".syntax unified\n"
                     "ldr  r0, =kernel_current\n"
                     "ldr  r0, [r0]\n"
                     "cmp  r0, #0\n"
                     "beq  1f\n"
                     "mrs  r1, psp\n"
                     "mov  r2, lr\n"
                     "stm  r0!, {r1, r2, r4-r7}\n"
                     "1: push {r0, lr}\n"
                     "bl   kernel_choose\n"
                     "add  sp, #8\n"
                     "ldm  r0!, {r1, r2, r4-r7}\n"
                     "msr  psp, r1\n"
                     "bx   r2\n"
                     ".ltorg\n");
}

static void tick(void)
{
    ICSR = PEND_SWITCH;
}

int main(void)
{
    create(&kernel_tasks[0], red_task);
    create(&kernel_tasks[1], blue_task);
    start_sampling(4000);
    board_timer(0, 50, tick);
    for (;;)
        board_sleep();
}
