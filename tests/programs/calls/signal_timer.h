/* A sampling timer for a process: microseconds of the monotonic clock, and SIGALRM. */
#pragma once

#include <sys/time.h>
#include <time.h>

#define FIRMPROF_TIMER_MAX_TICKS 0x7FFFFFFFu

static uint32_t due;

FIRMPROF_INLINE int32_t firmprof_timer_late(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int32_t)((uint32_t)(now.tv_sec * 1000000 + now.tv_nsec / 1000) - due);
}

FIRMPROF_INLINE uint32_t firmprof_timer_start(uint32_t rate)
{
    (void)rate;
    due += (uint32_t)firmprof_timer_late();
    return 1000000;
}

FIRMPROF_INLINE void firmprof_timer_arm(uint32_t ticks)
{
    due += ticks;
    int32_t left = -firmprof_timer_late();
    left = left > 0 ? left : 1;
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {left / 1000000, left % 1000000}}, NULL);
}

FIRMPROF_INLINE void firmprof_timer_stop(void)
{
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
}
