/* The system timer's alarm for a second core's tick, which is free where there is one core. An
 * alarm that is set in the past fires at once. */
#ifndef FIRMPROF_OS_ESP_IDF_SYSTIMER_H
#define FIRMPROF_OS_ESP_IDF_SYSTIMER_H

#include "hal/systimer_ll.h"
#include "soc/periph_defs.h"

#if ESP_IDF_VERSION >= ESP_IDF_VERSION_VAL(5, 0, 0)
#include "esp_private/systimer.h"
#define FIRMPROF_TIMER_HZ ((uint32_t)systimer_us_to_ticks(1000000))
#else
#define FIRMPROF_TIMER_HZ (SYSTIMER_LL_TICKS_PER_US * 1000000u)
#endif

#define FIRMPROF_TIMER_MAX_TICKS 0x7FFFFFFFu

enum {
    FIRMPROF_ALARM = 1,
    FIRMPROF_COUNTER = 1 /* the tick's, so it runs, and stops with a halted core */
};

static uint64_t firmprof_alarm_due;

FIRMPROF_INLINE int firmprof_timer_source(void)
{
#if ESP_IDF_VERSION >= ESP_IDF_VERSION_VAL(5, 3, 0)
    return ETS_SYSTIMER_TARGET1_INTR_SOURCE;
#else
    return ETS_SYSTIMER_TARGET1_EDGE_INTR_SOURCE;
#endif
}

/* The low word. It latches the high one too. */
FIRMPROF_INLINE uint32_t firmprof_systimer_now(void)
{
    systimer_ll_counter_snapshot(&SYSTIMER, FIRMPROF_COUNTER);
    while (!systimer_ll_is_counter_value_valid(&SYSTIMER, FIRMPROF_COUNTER))
        continue;
    return systimer_ll_get_counter_value_low(&SYSTIMER, FIRMPROF_COUNTER);
}

FIRMPROF_INLINE uint32_t firmprof_timer_start(uint32_t rate)
{
    (void)rate;
    systimer_ll_enable_alarm_oneshot(&SYSTIMER, FIRMPROF_ALARM);
    systimer_ll_connect_alarm_counter(&SYSTIMER, FIRMPROF_ALARM, FIRMPROF_COUNTER);
    systimer_ll_enable_alarm_int(&SYSTIMER, FIRMPROF_ALARM, true);
    uint32_t low = firmprof_systimer_now();
    firmprof_alarm_due =
        (uint64_t)systimer_ll_get_counter_value_high(&SYSTIMER, FIRMPROF_COUNTER) << 32 | low;
    return FIRMPROF_TIMER_HZ;
}

FIRMPROF_INLINE int32_t firmprof_timer_late(void)
{
    return (int32_t)(firmprof_systimer_now() - (uint32_t)firmprof_alarm_due);
}

FIRMPROF_INLINE void firmprof_timer_arm(uint32_t ticks)
{
    firmprof_alarm_due += ticks;
    systimer_ll_enable_alarm(&SYSTIMER, FIRMPROF_ALARM, false);
    systimer_ll_clear_alarm_int(&SYSTIMER, FIRMPROF_ALARM);
    systimer_ll_set_alarm_target(&SYSTIMER, FIRMPROF_ALARM, firmprof_alarm_due);
    systimer_ll_apply_alarm_value(&SYSTIMER, FIRMPROF_ALARM);
    systimer_ll_enable_alarm(&SYSTIMER, FIRMPROF_ALARM, true);
}

FIRMPROF_INLINE void firmprof_timer_stop(void)
{
    systimer_ll_enable_alarm(&SYSTIMER, FIRMPROF_ALARM, false);
    systimer_ll_enable_alarm_int(&SYSTIMER, FIRMPROF_ALARM, false);
    systimer_ll_clear_alarm_int(&SYSTIMER, FIRMPROF_ALARM);
}

#endif
