/* More arcs than a small table holds: each of 16 hubs calls each of 16 spokes. */
#pragma once

#include "apart.h"

#define SIXTEEN(each)                                                                              \
    each(0) each(1) each(2) each(3) each(4) each(5) each(6) each(7) each(8) each(9) each(10)       \
        each(11) each(12) each(13) each(14) each(15)
#define SPOKE(n)                                                                                   \
    APART void spoke_##n(void)                                                                     \
    {                                                                                              \
        __asm__ volatile("");                                                                      \
    }
#define HUB(n)                                                                                     \
    APART void hub_##n(void)                                                                       \
    {                                                                                              \
        spoke_0(), spoke_1(), spoke_2(), spoke_3(), spoke_4(), spoke_5(), spoke_6(), spoke_7();    \
        spoke_8(), spoke_9(), spoke_10(), spoke_11(), spoke_12(), spoke_13(), spoke_14();          \
        spoke_15();                                                                                \
        __asm__ volatile("");                                                                      \
    }
#define CALL_HUB(n) hub_##n();

SIXTEEN(SPOKE)
SIXTEEN(HUB)

APART void weave(unsigned rounds)
{
    while (rounds--) {
        SIXTEEN(CALL_HUB)
    }
}
