/* On a RISC-V chip with two cores the system timer has no alarm to spare, so each core takes a
 * general-purpose timer. An alarm that is set in the past fires at once. */
#ifndef FIRMPROF_OS_ESP_IDF_TIMER_GROUP_H
#define FIRMPROF_OS_ESP_IDF_TIMER_GROUP_H

#include "driver/gptimer.h"
#include "hal/timer_ll.h"
#include "soc/timer_periph.h"

#define FIRMPROF_TIMER_HZ 10000000u
#define FIRMPROF_TIMER_MAX_TICKS 0x7FFFFFFFu

static struct firmprof_group_timer {
    uint64_t due;
    timg_dev_t *group; /* NULL until one is reserved */
    uint32_t number;
    int source;
} firmprof_group_timers[FIRMPROF_CORES];

FIRMPROF_INLINE struct firmprof_group_timer *firmprof_group_timer(void)
{
    return &firmprof_group_timers[firmprof_arch_core()];
}

FIRMPROF_INLINE uint64_t firmprof_group_count(timg_dev_t *group, uint32_t number)
{
    timer_ll_trigger_soft_capture(group, number);
    return timer_ll_get_counter_value(group, number);
}

/* From a task on the core. The driver keeps other users off the timer, but its functions take
 * locks, and it does not say which timer it chose: a value planted in the reload register does. */
FIRMPROF_INLINE void firmprof_reserve_timer(void)
{
    const gptimer_config_t config = {.clk_src = GPTIMER_CLK_SRC_XTAL,
                                     .direction = GPTIMER_COUNT_UP,
                                     .resolution_hz = FIRMPROF_TIMER_HZ};
    const gptimer_alarm_config_t mark = {.alarm_count = 1,
                                         .reload_count = 0xF1530F00u + firmprof_arch_core()};
    struct firmprof_group_timer *timer = firmprof_group_timer();
    gptimer_handle_t handle;
    if (timer->group || gptimer_new_timer(&config, &handle) != ESP_OK)
        return;
    gptimer_set_alarm_action(handle, &mark);
    gptimer_set_alarm_action(handle, NULL);
    for (uint32_t i = 0; i < SOC_TIMER_GROUP_TOTAL_TIMERS; i++) {
        uint32_t group = i / SOC_TIMER_GROUP_TIMERS_PER_GROUP;
        uint32_t number = i % SOC_TIMER_GROUP_TIMERS_PER_GROUP;
        if (timer_ll_get_reload_value(TIMER_LL_GET_HW(group), number) == mark.reload_count) {
            *timer = (struct firmprof_group_timer){
                0, TIMER_LL_GET_HW(group), number,
                timer_group_periph_signals.groups[group].timer_irq_id[number]};
            break; /* the driver fills the groups in order, and the next may have no clock */
        }
    }
    gptimer_enable(handle);
    gptimer_start(handle);
}

FIRMPROF_INLINE int firmprof_timer_source(void)
{
    return firmprof_group_timer()->group ? firmprof_group_timer()->source : -1;
}

FIRMPROF_INLINE uint32_t firmprof_timer_start(uint32_t rate)
{
    struct firmprof_group_timer *timer = firmprof_group_timer();
    (void)rate;
    timer->due = firmprof_group_count(timer->group, timer->number);
    timer_ll_enable_intr(timer->group, TIMER_LL_EVENT_ALARM(timer->number), true);
    return FIRMPROF_TIMER_HZ;
}

FIRMPROF_INLINE int32_t firmprof_timer_late(void)
{
    const struct firmprof_group_timer *timer = firmprof_group_timer();
    return (int32_t)(firmprof_group_count(timer->group, timer->number) - timer->due);
}

FIRMPROF_INLINE void firmprof_timer_arm(uint32_t ticks)
{
    struct firmprof_group_timer *timer = firmprof_group_timer();
    timer->due += ticks;
    timer_ll_clear_intr_status(timer->group, TIMER_LL_EVENT_ALARM(timer->number));
    timer_ll_set_alarm_value(timer->group, timer->number, timer->due);
    timer_ll_enable_alarm(timer->group, timer->number, true);
}

FIRMPROF_INLINE void firmprof_timer_stop(void)
{
    const struct firmprof_group_timer *timer = firmprof_group_timer();
    timer_ll_enable_alarm(timer->group, timer->number, false);
    timer_ll_enable_intr(timer->group, TIMER_LL_EVENT_ALARM(timer->number), false);
    timer_ll_clear_intr_status(timer->group, TIMER_LL_EVENT_ALARM(timer->number));
}

#endif
