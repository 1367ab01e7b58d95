/* What runtime/alarm.c needs of a board that has one spare timer and no more. */
#ifndef RUNTIME_ALARM_H
#define RUNTIME_ALARM_H

#include <stdbool.h>
#include <stdint.h>

void board_alarm_set(uint32_t delay_us);
void board_alarm_enable(bool enabled);

/* The trap entry calls this with the alarm disabled and the sampler let in. It returns with every
 * interrupt masked. */
void board_alarm_interrupt(void);

/* Microseconds from a 64-bit count of `hz`, with no division. */
static inline uint32_t board_scale(uint64_t count, uint32_t hz)
{
    const uint32_t factor = (uint32_t)((1000000ull << 32) / hz + 1);
    return (uint32_t)(count >> 32) * factor + (uint32_t)((uint64_t)(uint32_t)count * factor >> 32);
}

#endif
