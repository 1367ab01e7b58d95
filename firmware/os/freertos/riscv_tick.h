/* Shares the machine timer with the tick of FreeRTOS's RISC-V port. The kernel writes its deadline
 * through a pointer, which leads to RAM for the length of a run. */
#ifndef FIRMPROF_OS_FREERTOS_RISCV_TICK_H
#define FIRMPROF_OS_FREERTOS_RISCV_TICK_H

#if FIRMPROF_CORES > 1
#error "under SMP the machine timer cannot be shared with the tick: set FIRMPROF_TIMER to another"
#endif

#define FIRMPROF_TIMER_MTIME configMTIME_BASE_ADDRESS
#define FIRMPROF_TIMER_MTIMECMP ((configMTIMECMP_BASE_ADDRESS) + 8 * FIRMPROF_CSR_READ(mhartid))
#ifndef FIRMPROF_TIMER_HZ
#define FIRMPROF_TIMER_HZ configCPU_CLOCK_HZ
#endif

#include "../shared_timer.h"

extern volatile uint64_t *pullMachineTimerCompareRegister;
extern uint64_t ullNextTime;
void freertos_risc_v_trap_handler(void);

/* For a timer interrupt that is not the sampler's. The kernel's handler does not come back, so the
 * compare register is set here for the deadline that it is about to write. */
FIRMPROF_IN_SAMPLER __attribute__((used)) bool firmprof_tick_is_due(void)
{
    struct firmprof_shared_timer *timer = firmprof_shared_timer();
    if (!firmprof_tick_borrow(timer))
        return true;
    bool due = firmprof_timer_read(FIRMPROF_MTIME) >= timer->tick;
    firmprof_timer_compare(timer->sample, due ? ullNextTime : timer->tick);
    return due;
}

/* clang-format off */
#define FIRMPROF_TRAP_REGISTERS(operation) \
    ".set .Loffset, 8\n" \
    ".irp n, 10, " FIRMPROF_RISCV_VOLATILE "\n" \
    ".if \\n > 6 || \\n < 5\n" \
    operation " x\\n, .Loffset(sp)\n" \
    ".set .Loffset, .Loffset + 4\n" \
    ".endif\n" \
    ".endr\n"
#define FIRMPROF_TRAP_LEAVE "lw t0, 0(sp)\n lw t1, 4(sp)\n addi sp, sp, 64\n"

/* In front of the kernel's trap handler: as mtvec, or in a vectored table as the timer's entry. */
FIRMPROF_IN_SAMPLER __attribute__((naked, used, aligned(64))) void firmprof_trap_handler(void)
{
    __asm__ volatile(
        "addi  sp, sp, -64\n"
        "sw    t0, 0(sp)\n"
        "sw    t1, 4(sp)\n"
        "csrr  t0, mcause\n"
        "li    t1, 0x80000007\n"
        "bne   t0, t1, 2f\n"
        "la    t0, firmprof_shared_timers\n"
        "sw    t1, %[trapped](t0)\n"
        "lw    t1, %[clock](t0)\n"
        "beqz  t1, 2f\n"
        "lw    t1, 0(t1)\n"
        "lw    t0, %[sample](t0)\n"
        "sub   t0, t1, t0\n"
        "bltz  t0, 1f\n"
        FIRMPROF_TRAP_LEAVE
        "j     firmprof_timer_interrupt\n"
        "1:\n"
        FIRMPROF_TRAP_REGISTERS("sw")
        "call  firmprof_tick_is_due\n"
        "mv    t0, a0\n"
        FIRMPROF_TRAP_REGISTERS("lw")
        "bnez  t0, 2f\n"
        FIRMPROF_TRAP_LEAVE
        "mret\n"
        "2:\n"
        FIRMPROF_TRAP_LEAVE
        "j     freertos_risc_v_trap_handler\n"
        :: [trapped] "i"(offsetof(struct firmprof_shared_timer, trapped)),
           [clock] "i"(offsetof(struct firmprof_shared_timer, clock)),
           [sample] "i"(offsetof(struct firmprof_shared_timer, sample)));
}
/* clang-format on */

/* A vectored table is the application's to edit. Until a tick has come through it, the kernel keeps
 * its compare register, so a forgotten entry costs the samples and not the tick. */
FIRMPROF_INLINE bool firmprof_tick_intercept(struct firmprof_shared_timer *timer)
{
    uint32_t vector = FIRMPROF_CSR_READ(mtvec), own = (uint32_t)(uintptr_t)firmprof_trap_handler;
    if (vector == (uintptr_t)freertos_risc_v_trap_handler) {
        FIRMPROF_CSR(csrw, mtvec, own);
        if (FIRMPROF_CSR_READ(mtvec) != own) {
            FIRMPROF_CSR(csrw, mtvec, vector);
            return false;
        }
        /* Older kernels set mtvec again as the scheduler starts, before the pointer is used. */
        timer->trapped = pullMachineTimerCompareRegister != NULL;
        return true;
    }
    return vector == own || vector % 4;
}

FIRMPROF_INLINE bool firmprof_tick_borrow(struct firmprof_shared_timer *timer)
{
    if (FIRMPROF_LIKELY(pullMachineTimerCompareRegister == &timer->tick))
        return true;
    if (!timer->trapped || !pullMachineTimerCompareRegister)
        return false;
    timer->tick = firmprof_timer_read(FIRMPROF_MTIMECMP);
    pullMachineTimerCompareRegister = &timer->tick;
    return true;
}

FIRMPROF_INLINE bool firmprof_tick_release(struct firmprof_shared_timer *timer)
{
    if (FIRMPROF_CSR_READ(mtvec) == (uintptr_t)firmprof_trap_handler)
        FIRMPROF_CSR(csrw, mtvec, freertos_risc_v_trap_handler);
    if (pullMachineTimerCompareRegister != &timer->tick)
        return false;
    pullMachineTimerCompareRegister = (volatile uint64_t *)(volatile void *)FIRMPROF_MTIMECMP;
    return true;
}

#endif
