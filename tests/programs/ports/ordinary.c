/* An ordinary C program, with both of the board's timers running. Exits with 0 if all is right. */
#include <firmprof.h>
#include <math.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "board.h"

#ifndef RATE
#define RATE 4000
#endif

enum {
    COUNT = 50,
    RUN_US = 400000
};

static volatile unsigned interrupts[2], nested, inside;
static jmp_buf escape;

static void slow_tick(void)
{
    inside = 1;
    for (uint32_t start = board_microseconds(); board_microseconds() - start < 150;)
        ;
    inside = 0;
    interrupts[0]++;
}

static void fast_tick(void)
{
    nested += inside;
    interrupts[1]++;
}

static int compare(const void *left, const void *right)
{
    return (*(const int *)left > *(const int *)right) - (*(const int *)left < *(const int *)right);
}

static int sorts(unsigned seed)
{
    int *values = calloc(COUNT, sizeof *values), sorted = 1;
    for (unsigned i = 0; i < COUNT; i++)
        values[i] = (int)((seed + i) * 2654435761u >> 8);
    qsort(values, COUNT, sizeof *values, compare);
    for (unsigned i = 1; i < COUNT; i++)
        sorted &= values[i - 1] <= values[i];
    free(values);
    return sorted;
}

static int formats(void)
{
    static volatile uint64_t large = 123456789012345;
    static volatile double two = 2;
    static volatile float three = 3;
    char text[80];
    snprintf(text, sizeof text, "%d %s %lu %.4f %.2f %d %d %c", -5, "six",
             (unsigned long)(large / 1000003), sqrt(two), (double)(three / 4), 7, 8, '9');
    return !strcmp(text, "-5 six 123456418 1.4142 0.75 7 8 9") && strtod(text + 24, NULL) == 0.75;
}

__attribute__((noinline)) static unsigned descend(unsigned depth)
{
    static volatile unsigned after;
    if (!depth && !after)
        longjmp(escape, 42);
    return depth ? descend(depth - 1) * after + after : 0;
}

static int jumps(void)
{
    int value = setjmp(escape);
    return value ? value == 42 : descend(12) == 1;
}

BOARD_RAM_FUNCTION static unsigned in_ram(unsigned value)
{
    return value % 7 + (unsigned)sorts(value);
}

int main(void)
{
    printf("start: %d\n", firmprof_start(RATE));
    board_timer(0, 1000, slow_tick);
    board_timer(1, 370, fast_tick);
    uint32_t start = board_microseconds();
    for (unsigned round = 0; board_microseconds() - start < RUN_US; round++) {
        if (in_ram(round) != round % 7 + 1)
            return 1;
        if (!formats())
            return 2;
        if (!jumps())
            return 3;
    }
    board_timer(0, 0, NULL);
    board_timer(1, 0, NULL);
    printf("interrupts: %u %u %u\n", interrupts[0], interrupts[1], nested);
    return 0;
}
