/* Arm's MPS2 boards. The sampler has CMSDK timer 1 (and on a second core timer 0), board_timer has
 * the dual timer, and the clock is the FPGA's counter. */
#include <stddef.h>

#include "board.h"
#include "cortex_m.h"
#include "firmprof.h"

#if __ARM_ARCH >= 8 /* AN505 and AN521, at their secure addresses */
enum {
    DUAL_TIMER_IRQ = 5,
    SPARE_IRQ = 6,
    TIMER0_IRQ = 3
};
#define DUAL_TIMER 0x50002000u
#define UART 0x50200000u
#define FPGA 0x50302000u
#else
enum {
    DUAL_TIMER_IRQ = 10,
    SPARE_IRQ = 14,
    TIMER0_IRQ = 8
};
#define DUAL_TIMER 0x40002000u
#define UART 0x40004000u
#define FPGA 0x40028000u
#endif

#define TICKS_A_MICROSECOND (BOARD_HZ / 1000000u)
#define DUAL(timer, offset) REGISTER(DUAL_TIMER + 0x20 * (timer) + (offset))

enum {
    LOAD = 0x00,
    CONTROL = 0x08,
    CLEAR = 0x0C,
    PENDING = 0x14,
    PERIODIC_32_BITS = 0xE2
};

static void (*handlers[2])(void);

/* The dual timer has one line, so its handler passes timer 0 on to a lower priority. */
static void board_timer1_interrupt(void)
{
    if (DUAL(0, PENDING)) {
        DUAL(0, CLEAR) = 1;
        REGISTER(0xE000E200) = 1u << SPARE_IRQ;
    }
    if (DUAL(1, PENDING)) {
        DUAL(1, CLEAR) = 1;
        handlers[1]();
    }
}

static void board_timer0_interrupt(void)
{
    handlers[0]();
}

void board_timer(unsigned timer, uint32_t period_us, void (*handler)(void))
{
    DUAL(timer, CONTROL) = 0;
    if (period_us) {
        handlers[timer] = handler;
        DUAL(timer, LOAD) = period_us * TICKS_A_MICROSECOND;
        DUAL(timer, CONTROL) = PERIODIC_32_BITS;
    }
}

uint32_t board_microseconds(void)
{
    return REGISTER(FPGA + 0x18);
}

int board_uart_put(uint8_t byte)
{
    if (REGISTER(UART + 4) & 1)
        return 0;
    REGISTER(UART) = byte;
    return 1;
}

void board_chip_init(void)
{
    REGISTER(FPGA + 0x1C) = TICKS_A_MICROSECOND - 1;
    REGISTER(UART + 0x10) = BOARD_HZ / 115200;
    REGISTER(UART + 8) = 1;
    board_enable_irq(DUAL_TIMER_IRQ, 0x40);
    board_enable_irq(SPARE_IRQ, 0x80);
}

#if FIRMPROF_CORES > 1
static void (*second_entry)(void);

static _Noreturn void second_reset(void)
{
    extern void (*const board_vectors[])(void);
    FIRMPROF_ROOT();
    REGISTER(0xE000ED08) = (uintptr_t)board_vectors;
    board_enable_fpu();
    second_entry();
    firmprof_stop();
    for (;;)
        board_sleep();
}

void board_start_core(void (*entry)(void))
{
    static uint64_t stack[8192];
    static uintptr_t reset_vectors[2] __attribute__((aligned(128)));
    second_entry = entry;
    reset_vectors[0] = (uintptr_t)(stack + sizeof stack / sizeof *stack);
    reset_vectors[1] = (uintptr_t)second_reset;
    __asm__ volatile("dsb" ::: "memory");
    REGISTER(0x50021114) = (uintptr_t)reset_vectors;
    REGISTER(0x50021118) = 0;
}
#define TIMER0_Handler firmprof_timer_interrupt
#else
__attribute__((weak)) void TIMER0_Handler(void);
#endif

CHIP_VECTORS = {
    [TIMER0_IRQ] = TIMER0_Handler,
    [TIMER0_IRQ + 1] = firmprof_timer_interrupt,
    [DUAL_TIMER_IRQ] = board_timer1_interrupt,
    [SPARE_IRQ] = board_timer0_interrupt,
};
