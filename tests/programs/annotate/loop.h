#pragma once

#ifndef ROUNDS
#define ROUNDS 100000
#endif

/* A macro, so that all its instructions lie on the line that uses it. */
#define LOOP(rounds)                                                                               \
    for (unsigned left = (rounds); left; left--)                                                   \
    __asm__ volatile("nop" : "+r"(left))
