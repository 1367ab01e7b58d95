/* The portable port in a process: signals are its interrupts, and standard output its link. */
#include <firmprof.h>
#include <firmprof_other.h>
#include <signal.h>
#include <unistd.h>

#include "web.h"

#define PLAIN __attribute__((no_instrument_function))

PLAIN static uint32_t block_alarm(int how)
{
    sigset_t alarm, before;
    sigemptyset(&alarm);
    sigaddset(&alarm, SIGALRM);
    sigprocmask(how, &alarm, &before);
    return (uint32_t)sigismember(&before, SIGALRM);
}

PLAIN uint32_t firmprof_platform_mask(void)
{
    return block_alarm(SIG_BLOCK);
}

PLAIN void firmprof_platform_unmask(uint32_t was_masked)
{
    if (!was_masked)
        block_alarm(SIG_UNBLOCK);
}

static size_t write_out(void *context, const void *bytes, size_t size)
{
    (void)context;
    return (size_t)write(STDOUT_FILENO, bytes, size);
}

APART void in_handler(void)
{
    firmprof_poll();
}

/* No two CPUs keep a signal's PC in the same place, and the counts do not depend on it. */
static void on_alarm(int number)
{
    (void)number;
    in_handler();
    firmprof_sample_pc((uintptr_t)weave);
}

int main(void)
{
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = on_alarm, .sa_flags = SA_RESTART}, NULL);
    firmprof_set_writer(write_out, NULL);
    if (firmprof_start(5000) != 0)
        return 2;
    weave(300);
    return firmprof_stop();
}
