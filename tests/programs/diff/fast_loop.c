/* A loop whose marks alone would be more than a UART carries. */
#include "../spin.h"

int main(void)
{
    start_sampling(1000);
    firmprof_mark();
    for (int i = 0; i < 4000; i++) {
        spin(3000);
        firmprof_mark();
    }
    return firmprof_stop();
}
