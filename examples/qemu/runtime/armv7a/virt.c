/* QEMU's Arm virt machine. The sampler has the virtual timer, and the alarm is the physical one. */
#include "alarm.h"
#include "board.h"
#include "runtime.h"
#include "semihosting.h"

#define GICD(offset) REGISTER(FIRMPROF_GIC_DISTRIBUTOR + (offset))
#define GICC(offset) REGISTER(FIRMPROF_GIC_CPU + (offset))
#define UART 0x09000000u

enum {
    ALARM_IRQ = 30,
    NO_IRQ = 1022
};

uint32_t board_microseconds(void)
{
    uint64_t count;
    __asm__ volatile("mrrc p15, 0, %Q0, %R0, c14" : "=r"(count));
    return board_scale(count, BOARD_HZ);
}

void board_alarm_set(uint32_t delay_us)
{
    const uint32_t longest = 10000000;
    uint32_t ticks = (delay_us < longest ? delay_us : longest) * (BOARD_HZ / 500000) / 2;
    __asm__ volatile("mcr p15, 0, %0, c14, c2, 0" ::"r"(ticks));
}

void board_alarm_enable(bool enabled)
{
    __asm__ volatile("mcr p15, 0, %0, c14, c2, 1\n\tisb" ::"r"((uint32_t)enabled) : "memory");
}

/* The sampler's interrupt can overtake the alarm's on its way here. It comes again once ended. */
__attribute__((used)) void board_irq(void)
{
    uint32_t irq = GICC(0x0C);
    if (irq == ALARM_IRQ)
        board_alarm_enable(false);
    if (irq < NO_IRQ)
        GICC(0x10) = irq;
    if (irq == ALARM_IRQ) {
        __asm__ volatile("cpsie i" ::: "memory");
        board_alarm_interrupt();
    }
}

int board_uart_put(uint8_t byte)
{
    if (REGISTER(UART + 0x18) & 0x20)
        return 0;
    REGISTER(UART) = byte;
    return 1;
}

_Noreturn void board_power_off(void)
{
    register uint32_t psci_system_off __asm__("r0") = 0x84000008;
    for (;;)
        __asm__ volatile(".arch_extension virt\n\thvc #0" ::"r"(psci_system_off));
}

/* The alarm is in group 1, so that FIRMPROF_TIMER_FIQ works. */
void board_init(void)
{
    const uint32_t both_groups = 3, acknowledge_both = 4;
    GICD(0x080) = 1u << ALARM_IRQ;
    GICD(0x400 + ALARM_IRQ / 4 * 4) = 0x80u << ALARM_IRQ % 4 * 8;
    GICD(0x100) = 1u << ALARM_IRQ;
    GICD(0) = both_groups;
    GICC(4) = 0xFF;
    GICC(0) = both_groups | acknowledge_both;
    __asm__ volatile("cpsie if" ::: "memory");
}
