/* Between the parts of the Xtensa runtime. */
#ifndef RUNTIME_XTENSA_H
#define RUNTIME_XTENSA_H

#include <stdbool.h>
#include <stdint.h>

#define BOARD_TIMER0_BIT (1u << 6)

static inline __attribute__((always_inline, no_instrument_function)) uint32_t board_ccount(void)
{
    uint32_t count;
    __asm__ volatile("rsr %0, ccount" : "=r"(count));
    return count;
}

/* CCOMPARE0 has two users on the lx106, which has no other timer. */
extern struct board_deadline {
    uint32_t due;
    bool enabled;
} board_sampler, board_alarm;

/* Sets CCOMPARE0 for the earlier deadline. Interrupts must be masked. */
void board_compare_update(void);

#endif
