/* Passes 2^32 calls, all but a thousand of them by a change to the table. */
#include <board.h>
#include <firmprof.h>

#include "apart.h"

/* The table begins with its slots: the calls that each can still take, its key and its site. */
extern uint32_t firmprof_calls[][3];

APART void counted(void)
{
    __asm__ volatile("");
}

int main(void)
{
    uint32_t mask = board_mask();
    if (firmprof_start(1000) != 0)
        return 2;
    for (unsigned call = 0; call < 1000; call++) {
        counted();
        for (unsigned slot = 0; call == 0 && slot < 1024; slot++)
            if (firmprof_calls[slot][0])
                firmprof_calls[slot][0] = 500;
    }
    board_unmask(mask);
    return firmprof_stop();
}
