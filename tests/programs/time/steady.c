/* MILLISECONDS of work, first unobserved and then sampled. With NO_TIMER, on an MPS2 board, the
 * sampler's interrupt is switched off behind its back. */
#include "../spin.h"

#ifndef MILLISECONDS
#define MILLISECONDS 200
#endif

FRAME void job_done(void)
{
    NO_TAIL_CALL();
}

FRAME void job(void)
{
    for (int i = 0; i < MILLISECONDS; i++)
        work(1000);
    job_done();
    NO_TAIL_CALL();
}

int main(void)
{
    calibrate();
    job();
    start_sampling(1000);
#ifdef NO_TIMER
    *(volatile uint32_t *)0xE000E180 = 1u << FIRMPROF_TIMER_IRQ;
#endif
    job();
    return firmprof_stop();
}
