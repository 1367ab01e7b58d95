/* A cooperative scheduler that calls Rockbox's hooks. Each thread runs a turn and yields. */
#include <profile.h>

#include "apart.h"

#define TURNS 200

static volatile unsigned sum;

APART void shared(void)
{
    for (unsigned i = 0; i < 100; i++)
        sum++;
}

APART void codec_turn(void)
{
    for (unsigned i = 0; i < 30; i++)
        shared();
}

APART void display_turn(void)
{
    for (unsigned i = 0; i < 50; i++)
        shared();
}

__attribute__((no_instrument_function)) static void switch_threads(int from, int to)
{
    profile_thread_stopped(from);
    profile_thread_started(to);
}

int main(void)
{
    enum {
        CODEC = 0,
        DISPLAY = 3
    };
#if BEGIN > 0
    switch_threads(DISPLAY, CODEC);
#endif
#if BEGIN == 2
    profstart(CODEC);
#else
    profile_thread();
#endif
    for (unsigned turn = 0; turn < TURNS; turn++) {
        codec_turn();
        switch_threads(CODEC, DISPLAY);
        display_turn();
        switch_threads(DISPLAY, CODEC);
    }
    profstop();
    codec_turn();
    return 0;
}
