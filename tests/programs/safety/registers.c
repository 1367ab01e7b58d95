/* Exits with 0 if churn.S gives the same result throughout 100,000 samples as it did before. */
#include "../spin.h"

#define RATE 16000
#define SECONDS 7

uint32_t churn(uint32_t turns);

int main(void)
{
    const uint32_t turns = 20000, expected = churn(turns), began = board_microseconds();
    int status = expected == churn(turns + 1);
    start_sampling(RATE);
    while (board_microseconds() - began < SECONDS * 1000000)
        status |= churn(turns) != expected;
    firmprof_stop();
    return status;
}
