/* board_timer's two timers, and their two priorities, from one alarm. */
#include "alarm.h"

#include "board.h"

enum {
    TIMERS = 2
};

static struct timer {
    uint32_t due, period;
    void (*handler)(void);
} timers[TIMERS];

/* The lowest timer that may interrupt what is running. */
static struct timer *volatile lowest = timers;

/* Sets the alarm for the next timer that may interrupt, and says whether there is one. */
static bool aim(void)
{
    const struct timer *next = 0;
    for (const struct timer *timer = lowest; timer != timers + TIMERS; timer++)
        if (timer->period && (!next || (int32_t)(timer->due - next->due) < 0))
            next = timer;
    if (next) {
        int32_t delay = (int32_t)(next->due - board_microseconds());
        board_alarm_set(delay > 0 ? (uint32_t)delay : 0);
    }
    return next;
}

__attribute__((used)) void board_alarm_interrupt(void)
{
    struct timer *const outer = lowest;
    const uint32_t now = board_microseconds();
    for (struct timer *timer = timers + TIMERS; timer-- != outer;) {
        if (!timer->period || (int32_t)(now - timer->due) < 0)
            continue;
        do
            timer->due += timer->period;
        while ((int32_t)(now - timer->due) >= 0);
        lowest = timer + 1;
        board_alarm_enable(aim());
        timer->handler();
        board_alarm_enable(false);
        lowest = outer;
    }
    bool wanted = aim();
    board_mask();
    board_alarm_enable(wanted);
}

void board_timer(unsigned timer, uint32_t period_us, void (*handler)(void))
{
    uint32_t state = board_mask();
    timers[timer] = (struct timer){board_microseconds() + period_us, period_us, handler};
    board_alarm_enable(aim());
    board_unmask(state);
}
