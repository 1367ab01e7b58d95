/* The timer of hosted.c. */
extern uint32_t fake_now, fake_due;

#define FIRMPROF_TIMER_MAX_TICKS 0x7FFFFFFFu

FIRMPROF_INLINE uint32_t firmprof_timer_start(uint32_t rate)
{
    (void)rate;
    fake_due = fake_now;
    return 1000000;
}
FIRMPROF_INLINE int32_t firmprof_timer_late(void)
{
    return (int32_t)(fake_now - fake_due);
}
FIRMPROF_INLINE void firmprof_timer_arm(uint32_t ticks)
{
    fake_due += ticks;
}
FIRMPROF_INLINE void firmprof_timer_stop(void)
{
}
