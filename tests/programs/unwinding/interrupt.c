/* A handler that the compiler is told is one. */
#include <stdint.h>
#include <stdlib.h>

#include "common.h"

static volatile int sink;

NOINLINE static void work(void)
{
    sink = sink + 1;
}

#if defined __riscv
__attribute__((interrupt, aligned(4))) static void handler(void)
{
    uint32_t pc;
    work();
    __asm__ volatile("csrr %0, mepc; addi %0, %0, 4; csrw mepc, %0" : "=&r"(pc));
}

static void interrupt(void)
{
    uintptr_t vector = (uintptr_t)handler;
    __asm__ volatile("csrrw %0, mtvec, %0; ecall; csrw mtvec, %0" : "+r"(vector) : : "memory");
}
#else
#define VTOR (*(volatile uintptr_t *)0xE000ED08)
#define ICSR (*(volatile uint32_t *)0xE000ED04)

__attribute__((interrupt)) static void handler(void)
{
    work();
    work();
}

static void interrupt(void)
{
    enum {
        PEND_SV = 14,
        SET_PEND_SV = 1 << 28
    };
    _Alignas(512) static void (*volatile vectors[16])(void);
    uintptr_t usual = VTOR;
    vectors[PEND_SV] = handler;
    VTOR = (uintptr_t)vectors;
    ICSR = SET_PEND_SV;
    __asm__ volatile("dsb; isb" : : : "memory");
    VTOR = usual;
}
#endif

int main(void)
{
    link_library();
    interrupt();
    return sink ? 0 : 1;
}
