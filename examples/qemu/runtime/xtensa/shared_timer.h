/* The sampling timer of the lx106 board, which shares CCOMPARE0 with board_timer. */
#include "xtensa.h"

#define FIRMPROF_TIMER_MAX_TICKS 0x7FFFFFFFu

FIRMPROF_INLINE uint32_t firmprof_timer_start(uint32_t rate)
{
    (void)rate;
    board_sampler = (struct board_deadline){board_ccount(), true};
    return BOARD_HZ;
}

FIRMPROF_INLINE int32_t firmprof_timer_late(void)
{
    return (int32_t)(board_ccount() - board_sampler.due);
}

FIRMPROF_INLINE void firmprof_timer_arm(uint32_t ticks)
{
    board_sampler.due += ticks;
    board_compare_update();
}

FIRMPROF_INLINE void firmprof_timer_stop(void)
{
    board_sampler.enabled = false;
    board_compare_update();
}
