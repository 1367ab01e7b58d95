/* The scheduler on Armv7-M and Armv8-M Mainline. */
#include <string.h>

#include <runtime.h>

#include "cpu.h"

#ifdef __ARM_FP
#define IF_FPU_USED(exc_return, move) "tst " exc_return ", #16\nit eq\n" move "eq r0!, {s16-s31}\n"
#else
#define IF_FPU_USED(exc_return, move)
#endif

/* r4 to r11 and EXC_RETURN, then what the CPU stacks. */
enum {
    EXC_RETURN = 8,
    R0,
    LR = R0 + 5,
    PC,
    XPSR,
    CONTEXT_WORDS
};

static void task_returned(void)
{
    __builtin_trap();
}

StackType_t *cpu_first_context(StackType_t *top, TaskFunction_t entry, void *argument)
{
    StackType_t *context = memset(top - CONTEXT_WORDS, 0, CONTEXT_WORDS * sizeof *top);
    context[EXC_RETURN] = 0xFFFFFFFD;
    context[R0] = (uintptr_t)argument;
    context[LR] = (uintptr_t)task_returned;
    context[PC] = (uintptr_t)entry & ~1u;
    context[XPSR] = 1u << 24;
    return context;
}

/* The first switch leaves main's stack for good, and saves into `scratch`. */
__attribute__((naked)) void PendSV_Handler(void)
{
    /* clang-format off */
    __asm__ volatile(
        "mrs   r0, psp\n"
        IF_FPU_USED("lr", "vstmdb")
        "stmdb r0!, {r4-r11, lr}\n"
        "push  {r3, lr}\n"
        "bl    kernel_switch\n"
        "ldmia r0!, {r4-r12}\n"
        IF_FPU_USED("r12", "vldmia")
        "msr   psp, r0\n"
        "str   r12, [sp, #4]\n"
        "pop   {r3, pc}\n");
    /* clang-format on */
}

void cpu_yield(void)
{
    REGISTER(0xE000ED04) = 1u << 28;
    __asm__ volatile("dsb\n\tisb" ::: "memory");
}

void SysTick_Handler(void)
{
    kernel_tick();
    cpu_yield();
}

_Noreturn void cpu_start(void)
{
    static uint32_t scratch[32];
    __asm__ volatile("msr psp, %0" ::"r"(scratch + 32));
    REGISTER(0xE000ED20) = 0xC0C00000;
    REGISTER(0xE000E014) = configCPU_CLOCK_HZ / configTICK_RATE_HZ - 1;
    REGISTER(0xE000E018) = 0;
    REGISTER(0xE000E010) = 7;
    for (;;)
        cpu_yield();
}

uint32_t cpu_mask(void)
{
    uint32_t state;
    __asm__ volatile("mrs %0, basepri\n\tmsr basepri, %1" : "=&r"(state) : "r"(0x40) : "memory");
    return state;
}

void cpu_unmask(uint32_t state)
{
    __asm__ volatile("msr basepri, %0" ::"r"(state) : "memory");
}

unsigned cpu_core(void)
{
#if configNUMBER_OF_CORES > 1
    return FIRMPROF_CORE_NUMBER;
#else
    return 0;
#endif
}

void cpu_relax(void)
{
    __asm__ volatile("yield");
}
