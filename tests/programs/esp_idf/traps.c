/* The scheduler's RV32 part, with ESP-IDF's conventions: the outermost trap leaves its frame in the
 * task's block and moves to the handlers' stack, and a nested one stays where it is. */
#include <board.h>
#include <runtime.h>
#include <sdk.h>
#include <string.h>

#include "../kernel/riscv.h"

#define CORES configNUMBER_OF_CORES

enum {
    PC = 0,
    RA = 1,
    A0 = 10,
    FRAME_WORDS = 32,
    ENVIRONMENT_CALL = 11
};

extern TaskHandle_t volatile current[CORES] __asm__(SDK_CURRENT_TASKS);

__attribute__((aligned(16))) static uint32_t stacks[2][configISR_STACK_SIZE / 4];
uint32_t *xIsrStackTop[2] = {stacks[0] + configISR_STACK_SIZE / 4,
                             stacks[1] + configISR_STACK_SIZE / 4};
static unsigned nesting[CORES];

__asm__(".globl _thread_local_start, _thread_local_end\n"
        ".pushsection .bss\n_thread_local_start: .zero 20\n_thread_local_end:\n.popsection");

/* A task starts below its thread-local data. Only before 5.0 has it a return address. */
StackType_t *cpu_first_context(StackType_t *top, TaskFunction_t entry, void *argument)
{
    StackType_t *frame = memset(top - 8 - FRAME_WORDS, 0, FRAME_WORDS * sizeof *top);
    frame[PC] = (uintptr_t)entry;
    frame[RA] = SDK_VERSION < 0x50000 ? (uintptr_t)board_crash + 4 : 0;
    frame[A0] = (uintptr_t)argument;
    return frame;
}

/* Gives the stack to go on with. */
uint32_t *trap_enter(uint32_t *frame)
{
    TaskHandle_t task = current[cpu_core()];
    if (nesting[cpu_core()]++)
        return frame;
    if (task && task->running)
        task->saved_sp = frame;
    return xIsrStackTop[cpu_core()];
}

/* Gives the frame to resume. */
uint32_t *trap_serve(uint32_t *frame, int32_t cause, intptr_t sp)
{
    if (cause == ENVIRONMENT_CALL) {
        frame[PC] += 4;
    } else if (cause >= 0) {
        board_crash();
    } else if ((cause & 31) == SDK_ALARM) {
        _global_interrupt_handler(sp, SDK_ALARM);
        nesting[cpu_core()]--;
        return frame;
    } else {
        next_supervisor_tick();
        kernel_tick();
        __asm__ volatile("csrc mie, %0\n\tcsrsi mstatus, 8" ::"r"(1u << SDK_TICK) : "memory");
        _global_interrupt_handler(sp, SDK_TICK);
        __asm__ volatile("csrci mstatus, 8\n\tcsrs mie, %0" ::"r"(1u << SDK_TICK) : "memory");
    }
    nesting[cpu_core()]--;
    return kernel_switch(frame);
}

__attribute__((naked, aligned(4))) static void trap(void)
{
    /* clang-format off */
    __asm__ volatile(
        "addi  sp, sp, -128\n"
        EACH_REGISTER("sw")
        "addi  t0, sp, 128\n"
        "sw    t0, 8(sp)\n"
        "csrr  t0, mepc\n"
        "sw    t0, 0(sp)\n"
        "mv    s1, sp\n"
        "mv    a0, sp\n"
        "call  trap_enter\n"
        "mv    sp, a0\n"
        "mv    a2, a0\n"
        "csrr  a1, mcause\n"
        "mv    a0, s1\n"
        "call  trap_serve\n"
        "mv    sp, a0\n"
        "lw    t0, 0(sp)\n"
        "csrw  mepc, t0\n"
        "li    t0, 0x1880\n" /* back to machine mode, unmasked */
        "csrs  mstatus, t0\n"
        EACH_REGISTER("lw")
        "addi  sp, sp, 128\n"
        "mret\n");
    /* clang-format on */
}

_Noreturn void cpu_start(void)
{
    board_mask();
    __asm__ volatile("csrw mtvec, %0" ::"r"(trap));
    start_supervisor_tick();
    for (;;)
        cpu_yield();
}
