/* QEMU's Xtensa sim machine, which has the core's timers and no device. */
#include "../semihosting.h"
#include "alarm.h"
#include "board.h"
#include "firmprof.h"
#include "runtime.h"
#include "xtensa.h"

enum {
    TICKS_A_MICROSECOND = BOARD_HZ / 1000000,

    SIM_EXIT = 1,
    SIM_WRITE = 4,
    SIM_OPEN = 5,
    SIM_CLOSE = 6,
    SIM_ARGC = 1000,
    SIM_ARGV = 1002,
    HOST_REPLACE = 01101, /* Linux's flags for open */
    HOST_CONSOLE = 200    /* run's copy of standard output: the simulator's own is the UART */
};

/* Right as long as it is called once in every wrap of the cycle count, 107 seconds. */
uint32_t board_microseconds(void)
{
    static volatile uint32_t known;
    uint32_t base = known, ticks = board_ccount() - base * TICKS_A_MICROSECOND;
    while (ticks >> 16) {
        base += ticks / 64;
        ticks -= ticks / 64 * TICKS_A_MICROSECOND;
    }
    known = base;
    return base + (ticks * ((1u << 21) / TICKS_A_MICROSECOND + 1) >> 21);
}

struct board_deadline board_sampler, board_alarm;

void board_alarm_entry(void);
__attribute__((used)) void (*volatile board_level1_handler)(void) = firmprof_timer_interrupt;

void board_compare_update(void)
{
    uint32_t due = board_sampler.due;
    board_level1_handler = firmprof_timer_interrupt;
    if (board_alarm.enabled && (!board_sampler.enabled || (int32_t)(board_alarm.due - due) < 0)) {
        due = board_alarm.due;
        board_level1_handler = board_alarm_entry;
    }
    for (;;) {
        __asm__ volatile("wsr %0, ccompare0" ::"r"(due));
        if ((int32_t)(due - board_ccount()) > 0)
            break;
        due = board_ccount() + 16;
    }

    uint32_t enabled;
    __asm__ volatile("rsr %0, intenable" : "=r"(enabled));
    enabled &= ~BOARD_TIMER0_BIT;
    enabled |= board_sampler.enabled || board_alarm.enabled ? BOARD_TIMER0_BIT : 0;
    __asm__ volatile("wsr %0, intenable" ::"r"(enabled) : "memory");
}

void board_alarm_set(uint32_t delay_us)
{
    const uint32_t longest = 10000000;
    board_alarm.due =
        board_ccount() + (delay_us < longest ? delay_us : longest) * TICKS_A_MICROSECOND;
}

void board_alarm_enable(bool enabled)
{
    uint32_t state = board_mask();
    board_alarm.enabled = enabled;
    board_compare_update();
    board_unmask(state);
}

__attribute__((used)) void board_irq(void)
{
    board_alarm_enable(false);
    __asm__ volatile("rsil a2, 0" ::: "a2", "memory");
    board_alarm_interrupt();
}

/* With no semihosting the call is skipped, and gives back its own number. */
static intptr_t simcall(uintptr_t number, uintptr_t first, uintptr_t second, uintptr_t third)
{
    register uintptr_t a2 __asm__("a2") = number, a3 __asm__("a3") = first;
    register uintptr_t a4 __asm__("a4") = second, a5 __asm__("a5") = third;
    __asm__ volatile("simcall" : "+r"(a2), "+r"(a3) : "r"(a4), "r"(a5) : "memory");
    return (intptr_t)a2;
}

/* Arm's semihosting operations, as far as the runtime and firmprof use them. */
intptr_t board_semihost(uintptr_t operation, uintptr_t *arguments)
{
    if (simcall(SIM_ARGC, 0, 0, 0) == SIM_ARGC)
        return -1;
    switch (operation) {
    case SYS_OPEN:
        if (*(const char *)arguments[0] == ':')
            return HOST_CONSOLE;
        return simcall(SIM_OPEN, arguments[0], HOST_REPLACE, 0666);
    case SYS_CLOSE:
        return simcall(SIM_CLOSE, arguments[0], 0, 0);
    case SYS_WRITE:
        return (intptr_t)arguments[2] -
               simcall(SIM_WRITE, arguments[0], arguments[1], arguments[2]);
    case SYS_GET_CMDLINE: {
        /* The buffer receives a list of pointers, and then their strings. */
        volatile char *to = (char *)arguments[0];
        simcall(SIM_ARGV, arguments[0], 0, 0);
        for (const char *from = *(char **)arguments[0]; (*to++ = *from++);)
            ;
        return 0;
    }
    case SYS_EXIT_EXTENDED:
        return simcall(SIM_EXIT, arguments[1], 0, 0);
    default:
        return 0;
    }
}

/* The simulator's standard output goes to QEMU's first -serial option. */
int board_uart_put(uint8_t byte)
{
    simcall(SIM_WRITE, 1, (uintptr_t)&byte, 1);
    return 1;
}

/* The machine has no switch. */
_Noreturn void board_power_off(void)
{
    for (;;)
        __asm__ volatile("waiti 15");
}

void board_init(void)
{
    __asm__ volatile("rsil a2, 0" ::: "a2", "memory");
}
