/* The RISC-V chips' interrupts and timers. */
#pragma once

typedef void *intr_handle_t;
enum {
    ESP_INTR_FLAG_LEVEL3 = 1 << 3,
    ESP_INTR_FLAG_IRAM = 1 << 10,
    SDK_TICK = 5,
    SDK_ALARM = 7,
    ETS_SYSTIMER_TARGET1_INTR_SOURCE = SDK_ALARM,
    ETS_SYSTIMER_TARGET1_EDGE_INTR_SOURCE = SDK_ALARM
};
int esp_intr_alloc(int source, int flags, void (*handler)(void *), void *argument,
                   intr_handle_t *handle);
void _global_interrupt_handler(intptr_t sp, int cause);

/* Called in each tick's handler, which the alarm can interrupt. */
void sdk_tick_hook(void);

/* An alarm of the hart with its number. */
typedef struct {
    uint64_t latched, target, reload;
    bool armed, interrupts;
} sdk_timer;
extern sdk_timer sdk_timers[2];

SDK_INLINE void sdk_timer_update(const sdk_timer *timer)
{
    volatile uint32_t *compare = (volatile uint32_t *)0x02004000 + 2 * (timer != sdk_timers);
    compare[1] = INT32_MAX;
    compare[0] = (uint32_t)timer->target;
    if (timer->armed && timer->interrupts)
        compare[1] = (uint32_t)(timer->target >> 32);
}

#define SDK_SET(timer, member, value) ((timer)->member = (value), sdk_timer_update(timer))
#define SDK_LATCH(timer) ((timer)->latched = *(volatile uint32_t *)0x0200BFF8)

#define SYSTIMER sdk_timers[0]
#define SYSTIMER_LL_TICKS_PER_US 10
#define systimer_us_to_ticks(microseconds) ((microseconds)*SYSTIMER_LL_TICKS_PER_US)
#define systimer_ll_counter_snapshot(timer, counter) SDK_LATCH(timer)
#define systimer_ll_is_counter_value_valid(timer, counter) true
#define systimer_ll_get_counter_value_low(timer, counter) ((uint32_t)(timer)->latched)
#define systimer_ll_get_counter_value_high(timer, counter) ((uint32_t)((timer)->latched >> 32))
#define systimer_ll_enable_alarm_oneshot(timer, alarm) ((void)0)
#define systimer_ll_connect_alarm_counter(timer, alarm, counter) ((void)0)
#define systimer_ll_clear_alarm_int(timer, alarm) ((void)0)
#define systimer_ll_set_alarm_target(timer, alarm, value) ((timer)->reload = (value))
#define systimer_ll_apply_alarm_value(timer, alarm) SDK_SET(timer, target, (timer)->reload)
#define systimer_ll_enable_alarm(timer, alarm, on) SDK_SET(timer, armed, on)
#define systimer_ll_enable_alarm_int(timer, alarm, on) SDK_SET(timer, interrupts, on)

/* One group of two timers, which the driver hands out in order. */
typedef sdk_timer timg_dev_t, *gptimer_handle_t;
typedef struct {
    int clk_src, direction;
    uint32_t resolution_hz;
} gptimer_config_t;
typedef struct {
    uint64_t alarm_count, reload_count;
} gptimer_alarm_config_t;
enum {
    GPTIMER_CLK_SRC_XTAL,
    GPTIMER_COUNT_UP
};
int gptimer_new_timer(const gptimer_config_t *config, gptimer_handle_t *timer);
int gptimer_set_alarm_action(gptimer_handle_t timer, const gptimer_alarm_config_t *config);
#define gptimer_enable(timer) ((void)0)
#define gptimer_start(timer) ((void)0)

extern const struct sdk_signals {
    struct {
        int timer_irq_id[2];
    } groups[1];
} timer_group_periph_signals;

#define SOC_TIMER_GROUP_TOTAL_TIMERS 2
#define SOC_TIMER_GROUP_TIMERS_PER_GROUP 2
#define TIMER_LL_GET_HW(group) sdk_timers
#define TIMER_LL_EVENT_ALARM(number) (number)
#define timer_ll_trigger_soft_capture(group, number) SDK_LATCH(&(group)[number])
#define timer_ll_get_counter_value(group, number) ((group)[number].latched)
#define timer_ll_get_reload_value(group, number) ((group)[number].reload)
#define timer_ll_clear_intr_status(group, event) ((void)0)
#define timer_ll_set_alarm_value(group, number, value) SDK_SET(&(group)[number], target, value)
#define timer_ll_enable_alarm(group, number, on) SDK_SET(&(group)[number], armed, on)
#define timer_ll_enable_intr(group, event, on) SDK_SET(&(group)[event], interrupts, on)
