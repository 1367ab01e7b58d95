/* Every shape of frame that a C compiler makes, and the C library's hand-written routines. */
#include <math.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "board.h"
#include "common.h"

static volatile int sink;

NOINLINE static int leaf(int n)
{
    return sink = 3 * n + sink;
}

NOINLINE static int fill(char *bytes, int size)
{
    memset(bytes, size, (size_t)size);
    return leaf(bytes[size / 2]);
}

NOINLINE static int shrink_wrapped(int n)
{
    if (n < 2)
        return n;
    return leaf(n) + leaf(n + 1) * n;
}

NOINLINE static int tail_calls(int n, int (*next)(int))
{
    if (n == 0)
        return leaf(1);
    if (n == 1)
        return next(2);
    return next(leaf(n) & 7);
}

NOINLINE static int recursive(int n)
{
    return n < 2 ? leaf(n) : recursive(n - 1) ^ recursive(n - 2);
}

NOINLINE static int many_registers(int a, int b, int c, int d, int e, int f)
{
    int g = leaf(a), h = leaf(b), i = leaf(c), j = leaf(d), k = leaf(e), l = leaf(f);
    return leaf(a * g) + b * h + c * i + d * j + e * k + f * l + a * g;
}

#define FRAME_OF(size)                                                                             \
    NOINLINE static int frame_of_##size(void)                                                      \
    {                                                                                              \
        char bytes[size];                                                                          \
        return fill(bytes, 40) + fill(bytes + (size)-8, 8);                                        \
    }
FRAME_OF(600)
FRAME_OF(2100)
FRAME_OF(5000)
FRAME_OF(40004)

NOINLINE static int with_alloca(int n, int (*next)(int))
{
    int total = 0;
    for (int i = 1; i <= n; i++)
        total += fill(__builtin_alloca((size_t)(8 * i)), 8 * i);
    return total + next(n) + many_registers(n, 2, 3, 4, 5, 6);
}

NOINLINE static int with_array(int n)
{
    int total = 0;
    for (int i = 1; i <= n; i++) {
        char bytes[16 * i];
        total += fill(bytes, 16 * i) + with_alloca(i, shrink_wrapped);
    }
    return total;
}

NOINLINE static int realigned(void)
{
    _Alignas(64) char bytes[64];
    return fill(bytes, 64) + 1;
}

NOINLINE static int variadic(int count, ...)
{
    va_list arguments;
    va_start(arguments, count);
    int total = 0;
    while (count--)
        total += leaf(va_arg(arguments, int));
    va_end(arguments);
    return total;
}

typedef struct {
    int words[6];
} Record;

NOINLINE static int split_argument(int n, Record record)
{
    return leaf(n) + fill((char *)record.words, sizeof record);
}

#define REPEAT4(code) code code code code
#define CASE(n, code)                                                                              \
    case n:                                                                                        \
        code total += leaf(n);                                                                     \
        break;
#define SWITCH(name, code)                                                                         \
    NOINLINE static int name(int n)                                                                \
    {                                                                                              \
        int total = 0;                                                                             \
        switch (n) {                                                                               \
            CASE(0, total += sink;)                                                                \
            CASE(1, total ^= leaf(7);)                                                             \
            CASE(2, code)                                                                          \
            CASE(3, sink = 4;)                                                                     \
            CASE(4, total -= sink;)                                                                \
        case 5:                                                                                    \
            return leaf(9);                                                                        \
        case 6:                                                                                    \
            return 2;                                                                              \
        case 8:                                                                                    \
            abort();                                                                               \
        default:                                                                                   \
            break;                                                                                 \
        }                                                                                          \
        return total + 1;                                                                          \
    }
SWITCH(short_switch, sink++;)
/* Long enough for wide tables, and for far jumps in Thumb-1. */
SWITCH(long_switch, REPEAT4(REPEAT4(REPEAT4(REPEAT4(sink = sink * 5 + n; total ^= sink;)))))

NOINLINE static int computed_goto(const unsigned char *program)
{
    static const void *const labels[] = {&&stop, &&add, &&call};
    int total = 0;
    goto *labels[*program++];
add:
    total += sink;
    goto *labels[*program++];
call:
    total += leaf(total);
    goto *labels[*program++];
stop:
    return total;
}

BOARD_RAM_FUNCTION static int in_ram(int n)
{
    return shrink_wrapped(n) + 1;
}

static int shapes(int n)
{
    static const unsigned char program[] = {1, 2, 1, 0};
    int (*next)(int) = opaque(1) ? shrink_wrapped : leaf;
    return tail_calls(n, next) ^ recursive(n) ^ short_switch(n) ^ long_switch(n) ^ in_ram(n) ^
           with_array(n % 3) ^ realigned() ^ variadic(5, n, 2, 3, 4, 5) ^ frame_of_600() ^
           frame_of_2100() ^ frame_of_5000() ^ frame_of_40004() ^ split_argument(n, (Record){{n}}) ^
           computed_goto(program + n % 4);
}

static int compare(const void *a, const void *b)
{
    return *(const char *)a - *(const char *)b;
}

NOINLINE static void strings(int n)
{
    static char from[200], to[200];
    size_t size = (size_t)opaque(n * n * 3 + n);
    memset(from + n % 4, 'a' + n, size + 1);
    memcpy(to + n % 3, from, size);
    memmove(to + 1, to, size);
    sink = (memcmp(to, from, size) < 0) + (strcmp(to + n % 2, from) < 0) +
           (int)strlen(from + n % 4) + !memchr(from, 'c', size);
    qsort(to, size % 20, 1, compare);
    char *text = malloc(80);
    sink = snprintf(text, 80, "%d %s %g", n, "text", n / 3.0) + (int)strtod(text, NULL);
    free(text);
}

NOINLINE static void arithmetic(int n)
{
    static const volatile double doubles[] = {0, 1.5, -3e300, 4e-320, INFINITY, NAN, 7, 1e-200};
    static const volatile int64_t integers[] = {1, -7, 1000003, INT64_MAX / 3, -(1LL << 40), 64};
    for (int i = 0; i < 8; i++) {
        volatile double x = doubles[n], y = doubles[i];
        volatile float a = (float)x, b = (float)y;
        volatile int64_t p = integers[n % 6], q = integers[i % 6];
        x = x * y + x / y - (double)p + (double)(uint32_t)q + n;
        a = a * b + a / b - (float)p + (float)i;
        sink = (x < y) + (a >= b) + (x == y) + (int)(p / q + p % q + (p >> i) + p * q);
        sink = (int)((uint64_t)p / (uint64_t)q) + sink / (i + 1) + sink % (i + 2) +
               (int)((unsigned)sink % (unsigned)(n + 3));
    }
    sink = (int)(sqrt(n) + sin(n));
}

NOINLINE static void tick(void)
{
    static int ticks;
    sink = with_array(1);
    if (++ticks == 3)
        board_timer(0, 0, NULL);
}

/* The call is the last instruction, so its return address lies in the next function. */
NOINLINE static void finish(int status)
{
    if (opaque(0))
        sink = leaf(status);
    if (status == 7)
        return;
    exit(status);
}

int main(void)
{
    link_library();
    board_timer(0, 200, tick);
    for (int n = 0; n < 8; n++) {
        sink = shapes(opaque(n));
        strings(n);
        arithmetic(n);
    }
    finish(opaque(0));
    return 1;
}
