/* Calls of every shape, whose results show whether a hook has kept the arguments. Interrupts call
 * the same functions meanwhile. */
#include <board.h>
#include <firmprof.h>
#include <setjmp.h>
#include <stdarg.h>

#include "apart.h"

#ifndef RATE
#define RATE 15000
#endif
#ifndef ROUNDS
#define ROUNDS 400
#endif

static volatile unsigned seed = 3, faults;
static jmp_buf escape;

APART unsigned leaf(unsigned a)
{
    return a * seed;
}

APART unsigned eight(unsigned a, unsigned b, unsigned c, unsigned d, unsigned e, unsigned f,
                     unsigned g, unsigned h)
{
    return a + 2 * b + 3 * c + 5 * d + 7 * e + 11 * f + 13 * g + 17 * h;
}

APART double real(double a, double b, double c, double d, double e, double f, double g, double h)
{
    return a + 2 * b + 3 * c + 5 * d + 7 * e + 11 * f + 13 * g + 17 * h;
}

APART unsigned variadic(unsigned count, ...)
{
    va_list list;
    va_start(list, count);
    unsigned sum = 0;
    while (count--)
        sum += leaf(va_arg(list, unsigned));
    va_end(list);
    return sum;
}

/* With so many live values, a Thumb-1 prologue borrows LR to save the high registers. */
#define CROWDED(name, bytes)                                                                       \
    APART unsigned name(unsigned a, unsigned b, unsigned c, unsigned d)                            \
    {                                                                                              \
        volatile unsigned char scratch[bytes];                                                     \
        scratch[0] = (unsigned char)a;                                                             \
        unsigned e = leaf(a), f = leaf(b), g = leaf(c), h = leaf(d), i = leaf(e), j = leaf(f);     \
        return leaf(scratch[0]) + eight(a, b, c, d, e, f, g, h) + a * b + c * d + e * f + g * h +  \
               i * j;                                                                              \
    }
CROWDED(crowded, 8)
CROWDED(crowded_and_large, 1500)

APART unsigned odd(unsigned n);

APART unsigned even(unsigned n)
{
    return n ? odd(n - 1) * seed + 1 : 0;
}

APART unsigned odd(unsigned n)
{
    return n ? even(n - 1) * seed + 2 : 1;
}

APART unsigned fibonacci(unsigned n)
{
    return n < 2 ? n : fibonacci(n - 1) * seed + fibonacci(n - 2) * seed;
}

APART unsigned tail(unsigned a)
{
    return leaf(a + 1);
}

BOARD_RAM_FUNCTION unsigned far_away(unsigned a)
{
    return leaf(a) + 1;
}

APART _Noreturn void leap(void)
{
    longjmp(escape, 1);
}

APART void escapes(void)
{
    if (!setjmp(escape))
        leap();
}

APART unsigned everything(void)
{
    static unsigned (*const volatile choices[])(unsigned) = {leaf, tail, even, far_away};
    unsigned sum = eight(1, 2, 3, 4, 5, 6, 7, 8) + (unsigned)real(1, 2, 3, 4, 5, 6, 7, 8);
    sum += variadic(5, 1, 2, 3, 4, 5) + crowded(1, 2, 3, 4) + crowded_and_large(4, 3, 2, 1);
    for (unsigned i = 0; i < 4; i++)
        sum += choices[i](6);
    return sum + fibonacci(5);
}

static unsigned expected;

APART void check(void)
{
    if (everything() != expected)
        faults = 1;
}

APART void tick(void)
{
    if (crowded(1, 2, 3, 4) != 747 || odd(3) != 23)
        faults = 2;
}

APART void begin(void)
{
    board_timer(0, 2300, tick);
    board_timer(1, 3700, tick);
}

APART void end_of_work(void)
{
    board_timer(0, 0, NULL);
    board_timer(1, 0, NULL);
}

int main(void)
{
    expected = everything();
    if (eight(1, 2, 3, 4, 5, 6, 7, 8) != 362 || real(1, 2, 3, 4, 5, 6, 7, 8) != 362)
        return 3;
    if (firmprof_start(RATE) != 0)
        return 4;
    begin();
    for (unsigned round = 0; round < ROUNDS; round++) {
        check();
        escapes();
    }
    end_of_work();
    firmprof_stop();
    check();
    return (int)faults;
}
