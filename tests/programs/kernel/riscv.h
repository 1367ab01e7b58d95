/* What the scheduler's RV32 parts share. One source of a program includes it. */
#pragma once

#include <board.h>
#include <runtime.h>

#include "cpu.h"

#define TICK (configCPU_CLOCK_HZ / configTICK_RATE_HZ)

#define EACH_REGISTER(operation)                                                                   \
    ".irp n, 1, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, "   \
    "26, 27, 28, 29, 30, 31\n" operation " x\\n, 4 * \\n(sp)\n.endr\n"

void cpu_yield(void)
{
    __asm__ volatile("ecall" ::: "memory");
}

uint32_t cpu_mask(void)
{
    return board_mask();
}

void cpu_unmask(uint32_t state)
{
    board_unmask(state);
}

unsigned cpu_core(void)
{
    unsigned hart;
    __asm__ volatile("csrr %0, mhartid" : "=r"(hart));
    return hart;
}

void cpu_relax(void)
{
}

/* A tick from the supervisor's timer, which leaves the machine timer to the sampler. */
static inline void next_supervisor_tick(void)
{
    uint32_t due = (REGISTER(0x0200BFF8) / TICK + 1) * TICK;
    __asm__ volatile("csrw 0x15D, zero\n\tcsrw 0x14D, %0" ::"r"(due)); /* stimecmph, stimecmp */
}

static inline void start_supervisor_tick(void)
{
    __asm__ volatile("csrs 0x31A, %0" ::"r"(1u << 31)); /* menvcfgh: enable stimecmp */
    next_supervisor_tick();
    __asm__ volatile("csrs mie, %0" ::"r"(BOARD_ALARM_BIT));
}
