/* A fixed schedule behind FreeRTOS's names and saved registers, or with NUTTX, NuttX's. Of ten
 * ticks "sensor" has three, "logger" two and the idle task five; "blocked" runs only once. */
#include "blocks.h"
#include "load.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define TASKS 4
#define STACK_WORDS 256

#ifdef NUTTX
static Block *table[8];
#define OWN_WORDS 12 /* the SP, BASEPRI, r4 to r11, CONTROL and EXC_RETURN */
#define SAVE "mrs r1, psp\n add r2, r1, #32\n mov r0, r1\n stmdb r0!, {r2-r12, lr}\n"
#define RESTORE "ldmia r0!, {r2-r12, lr}\n"
#else
#define OWN_WORDS 8
#define SAVE "mrs r0, psp\n stmdb r0!, {r4-r11}\n"
#define RESTORE "ldmia r0!, {r4-r11}\n"
#endif

Block blocks[TASKS];
static uint64_t main_stack[128], stacks[TASKS][STACK_WORDS / 2];

#define TASK(name, inner)                                                                          \
    FRAME static void name(void)                                                                   \
    {                                                                                              \
        for (;;)                                                                                   \
            inner();                                                                               \
    }

CALLER(rest, spin(1000))
CALLER(compress, spin(1000))
CALLER(await_event, spin(UINT32_MAX))
TASK(idle, rest)
TASK(sensor, level1)
TASK(logger, compress)
TASK(blocked, await_event)

FRAME static void prvTaskExitError(void)
{
    __builtin_trap();
}

static void enlist(Block *block, int number, uint32_t *stack)
{
#ifdef NUTTX
    block->pid = number;
    block->task_state = TSTATE_TASK_READYTORUN;
    block->stack_base_ptr = stack;
    block->adj_stack_size = 4 * STACK_WORDS;
    block->SAVED[0] = (uintptr_t)(stack + STACK_WORDS);
    table[2 * number] = block;
    g_pidhash = table;
    g_npidhash = 8;
#else
    List *list = number == 3 ? &xSuspendedTaskList : &pxReadyTasksLists[number > 0];
    Item *next = list->uxNumberOfItems++ ? list->xListEnd.pxNext : &list->xListEnd;
    block->xStateListItem.pxNext = next;
    block->xStateListItem.pvOwner = block;
    block->xStateListItem.pxContainer = list;
    block->uxPriority = number > 0;
    block->pxStack = stack;
    list->xListEnd.pxNext = &block->xStateListItem;
#endif
}

static void create(int number, void (*entry)(void), const char *name)
{
    Block *block = &blocks[number];
    uint32_t *stack = (uint32_t *)stacks[number], *frame = stack + STACK_WORDS - 8;
    frame[5] = (uintptr_t)prvTaskExitError;
    frame[6] = (uintptr_t)entry & ~1u;
    frame[7] = 1u << 24;
    block->SAVED = frame - OWN_WORDS;
    for (volatile char *to = block->NAME; *name; name++)
        *to++ = *name;
    enlist(block, number, stack);
}

FRAME static uint32_t *choose(uint32_t *saved)
{
    static const uint8_t schedule[] = {1, 1, 1, 2, 2, 0, 0, 0, 0, 0};
    static unsigned ticks;
    Block *old = CURRENT, *next = &blocks[old ? schedule[ticks++ % sizeof schedule] : 3];
    if (old)
        old->SAVED = saved;
#ifdef NUTTX
    if (old)
        old->task_state = TSTATE_TASK_READYTORUN;
    next->task_state = TSTATE_TASK_RUNNING;
#endif
    CURRENT = next;
    return next->SAVED;
}

__attribute__((naked)) static void tick_handler(void)
{
    __asm__ volatile(SAVE "push {r3, lr}\n bl choose\n add sp, #8\n" RESTORE
                          "msr psp, r0\n mvn lr, #2\n bx lr");
}

FRAME void start(void)
{
    static uint32_t scratch[16];
    create(0, idle, IDLE);
    create(1, sensor, "sensor");
    create(2, logger, "logger");
    create(3, blocked, "blocked");
    __asm__ volatile("msr psp, %0" ::"r"(scratch + 16));
    REGISTER(0xE000E014) = 9999;
    REGISTER(0xE000E010) = 7;
    for (;;)
        NO_TAIL_CALL();
}

__attribute__((section(".vectors"), used)) static void *const vectors[16] = {
    main_stack + 128, start, [15] = tick_handler};
