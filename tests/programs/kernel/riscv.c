/* The scheduler on RV32. Like FreeRTOS's port, it has mtvec and the machine timer to itself, and
 * writes each tick's deadline through a pointer. Under SMP, for which FreeRTOS has no port, the
 * tick has another timer. */
#include <board.h>
#include <runtime.h>
#include <string.h>

#include "riscv.h"

#define SMP (configNUMBER_OF_CORES > 1)
#define TRAP_STACK_WORDS 256

/* The registers by number, with the PC in place of x0. */
enum {
    PC = 0,
    A0 = 10,
    CONTEXT_WORDS = 32
};

volatile uint64_t *pullMachineTimerCompareRegister;
uint64_t ullNextTime;
__attribute__((aligned(16))) uint32_t trap_stacks[configNUMBER_OF_CORES][TRAP_STACK_WORDS];

StackType_t *cpu_first_context(StackType_t *top, TaskFunction_t entry, void *argument)
{
    StackType_t *context = memset(top - CONTEXT_WORDS, 0, CONTEXT_WORDS * sizeof *top);
    context[PC] = (uintptr_t)entry;
    context[A0] = (uintptr_t)argument;
    return context;
}

StackType_t *kernel_trap(StackType_t *context, int32_t cause)
{
    const int32_t environment_call = 11;
    if (cause < 0 && SMP) {
        next_supervisor_tick();
        kernel_tick();
    } else if (cause < 0) {
        *pullMachineTimerCompareRegister = ullNextTime;
        ullNextTime += TICK;
        kernel_tick();
    } else if (cause == environment_call) {
        context[PC] += 4;
    } else {
        board_crash();
    }
    return kernel_switch(context);
}

__attribute__((naked, aligned(4))) void freertos_risc_v_trap_handler(void)
{
    /* clang-format off */
    __asm__ volatile(
        "addi  sp, sp, -128\n"
        EACH_REGISTER("sw")
        "csrr  t0, mepc\n"
        "sw    t0, 0(sp)\n"
        "mv    a0, sp\n"
        "csrr  a1, mcause\n"
        "csrr  t0, mhartid\n"
        "li    t1, %0\n"
        "mul   t0, t0, t1\n"
        "la    sp, trap_stacks + %0\n"
        "add   sp, sp, t0\n"
        "call  kernel_trap\n"
        "mv    sp, a0\n"
        "lw    t0, 0(sp)\n"
        "csrw  mepc, t0\n"
        EACH_REGISTER("lw")
        "addi  sp, sp, 128\n"
        "mret\n" :: "i"(sizeof *trap_stacks));
    /* clang-format on */
}

#ifdef TIMER_ENTRY
void TIMER_ENTRY(void);

__attribute__((naked, aligned(64))) static void vectors(void)
{
    __asm__ volatile(".option push\n.option norvc\n.option norelax\n"
                     ".rept 7\nj freertos_risc_v_trap_handler\n.endr\n"
                     "j %0\n.option pop" ::"i"(TIMER_ENTRY));
}
#define MTVEC ((uintptr_t)vectors + 1)
#else
#define MTVEC freertos_risc_v_trap_handler
#endif

__attribute__((constructor)) static void take_traps(void)
{
    __asm__ volatile("csrw mtvec, %0" ::"r"(MTVEC));
}

static void start_machine_tick(void)
{
    pullMachineTimerCompareRegister = (volatile uint64_t *)configMTIMECMP_BASE_ADDRESS;
    ullNextTime = *(volatile uint64_t *)configMTIME_BASE_ADDRESS + TICK;
    *pullMachineTimerCompareRegister = ullNextTime;
    ullNextTime += TICK;
    __asm__ volatile("csrs mie, %0" ::"r"(0x80));
}

_Noreturn void cpu_start(void)
{
    if (SMP) {
        take_traps();
        start_supervisor_tick();
    } else {
        start_machine_tick();
    }
    for (;;)
        cpu_yield();
}
