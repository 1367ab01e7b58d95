/* QEMU's RISC-V virt machine. The sampler has the machine timer, and the alarm is the supervisor's
 * timer, taken in machine mode. */
#include "alarm.h"
#include "board.h"
#include "firmprof.h"
#include "instructions.h"
#include "runtime.h"
#include "semihosting.h"

#define CLINT 0x02000000u
#define MTIME (CLINT + 0xBFF8)
#define UART ((volatile uint8_t *)0x10000000)
#define FINISHER 0x00100000u

static uint64_t ticks(void)
{
    uint32_t high, low;
    do {
        high = REGISTER(MTIME + 4);
        low = REGISTER(MTIME);
    } while (high != REGISTER(MTIME + 4));
    return (uint64_t)high << 32 | low;
}

uint32_t board_microseconds(void)
{
    return board_scale(ticks(), BOARD_HZ);
}

void board_alarm_set(uint32_t delay_us)
{
    uint64_t due = ticks() + (uint64_t)delay_us * (BOARD_HZ / 1000000);
    __asm__ volatile("csrw 0x15D, %0\n\tcsrw 0x14D, %1" /* stimecmph, stimecmp */
                     ::"r"((uint32_t)(due >> 32)),
                     "r"((uint32_t)due));
}

void board_alarm_enable(bool enabled)
{
    if (enabled)
        __asm__ volatile("csrs mie, %0" ::"r"(BOARD_ALARM_BIT) : "memory");
    else
        __asm__ volatile("csrc mie, %0" ::"r"(BOARD_ALARM_BIT) : "memory");
}

int board_uart_put(uint8_t byte)
{
    if (!(UART[5] & 0x20))
        return 0;
    UART[0] = byte;
    return 1;
}

_Noreturn void board_power_off(void)
{
    for (;;)
        REGISTER(FINISHER) = 0x5555;
}

uint32_t board_pace;

static void find_pace(void)
{
    uint32_t first, second;
    __asm__ volatile("csrr %0, minstret\n\tcsrr %1, minstret" : "=r"(first), "=r"(second));
    uint32_t step = second - first;
    board_pace = step > 1 ? -step / step + 1 : UINT32_MAX;
}

void board_init(void)
{
    find_pace();
    __asm__ volatile("csrs 0x31A, %0" ::"r"(1u << 31)); /* menvcfgh: enable stimecmp */
    board_unmask(8);
}

__attribute__((used, aligned(16))) char board_second_stack[BOARD_SECOND_STACK_BYTES];
static void (*volatile second_entry)(void);

__attribute__((used)) _Noreturn void board_second_core(void)
{
    REGISTER(CLINT + 4) = 0;
    board_unmask(8);
    second_entry();
    firmprof_stop();
    for (;;)
        board_sleep();
}

void board_start_core(void (*entry)(void))
{
    second_entry = entry;
    __asm__ volatile("fence" ::: "memory");
    REGISTER(CLINT + 4) = 1;
}
