/* Runs the routines of thumb.S. */
#include "../spin.h"

void tiny_hot(uint32_t turns);
void pushes_odd(uint32_t turns);
void ends_in_call(void);
void follows_call(uint32_t turns);

FRAME _Noreturn void never_returns(void)
{
    spin(500000);
    firmprof_stop();
    exit(0);
}

int main(void)
{
    start_sampling(8000);
    for (int i = 0; i < 10000; i++) {
        tiny_hot(100);
        pushes_odd(100);
        follows_call(100);
    }
    ends_in_call();
}
