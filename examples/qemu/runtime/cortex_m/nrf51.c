/* The nRF51. The sampler has TIMER1, and may be given TIMER2. TIMER0 is the clock and board_timer.
 */
#include "board.h"
#include "cortex_m.h"
#include "firmprof.h"

#define TIMER0(offset) REGISTER(0x40008000u + (offset))
#define UART(offset) REGISTER(0x40002000u + (offset))

enum {
    TIMER0_IRQ = 8,
    SPARE_IRQ = 20,

    START = 0x000,
    CAPTURE2 = 0x048,
    COMPARED = 0x140,
    INTENSET = 0x304,
    BITMODE = 0x508,
    PRESCALER = 0x510,
    CC = 0x540,

    STARTTX = 0x008,
    TXDRDY = 0x11C,
    ENABLE = 0x500,
    TXD = 0x51C
};

static struct {
    uint32_t period;
    void (*handler)(void);
} timers[2];

uint32_t board_microseconds(void)
{
    TIMER0(CAPTURE2) = 1;
    return TIMER0(CC + 8);
}

static bool expired(unsigned timer)
{
    if (!TIMER0(COMPARED + 4 * timer))
        return false;
    TIMER0(COMPARED + 4 * timer) = 0;
    const uint32_t due = TIMER0(CC + 4 * timer);
    while (timers[timer].period && (int32_t)(board_microseconds() - TIMER0(CC + 4 * timer)) >= 0)
        TIMER0(CC + 4 * timer) += timers[timer].period;
    return TIMER0(CC + 4 * timer) != due;
}

/* The timer has one line, so its handler passes timer 0 on to a lower priority. */
static void board_timer1_interrupt(void)
{
    if (expired(0))
        REGISTER(0xE000E200) = 1u << SPARE_IRQ;
    if (expired(1))
        timers[1].handler();
}

static void board_timer0_interrupt(void)
{
    timers[0].handler();
}

void board_timer(unsigned timer, uint32_t period_us, void (*handler)(void))
{
    uint32_t state = board_mask();
    timers[timer].period = period_us;
    if (period_us) {
        timers[timer].handler = handler;
        TIMER0(CC + 4 * timer) = board_microseconds() + period_us;
        TIMER0(COMPARED + 4 * timer) = 0;
    }
    board_unmask(state);
}

int board_uart_put(uint8_t byte)
{
    static bool sending;
    if (sending && !UART(TXDRDY))
        return 0;
    sending = true;
    UART(TXDRDY) = 0;
    UART(TXD) = byte;
    return 1;
}

void board_chip_init(void)
{
    TIMER0(BITMODE) = 3;
    TIMER0(PRESCALER) = 4;
    TIMER0(INTENSET) = 3u << 16;
    TIMER0(START) = 1;
    UART(ENABLE) = 4;
    UART(STARTTX) = 1;
    board_enable_irq(TIMER0_IRQ, 0x40);
    board_enable_irq(SPARE_IRQ, 0x80);
}

CHIP_VECTORS = {
    [TIMER0_IRQ] = board_timer1_interrupt,
    [TIMER0_IRQ + 1] = firmprof_timer_interrupt,
    [TIMER0_IRQ + 2] = firmprof_timer_interrupt,
    [SPARE_IRQ] = board_timer0_interrupt,
};
