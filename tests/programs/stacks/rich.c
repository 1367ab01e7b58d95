/* Every kind of frame that a C compiler and its libraries make, under two nested interrupts. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "../spin.h"

#ifndef MILLISECONDS
#define MILLISECONDS 400
#endif

uint32_t use_objects(uint32_t seed);

static volatile uint32_t opaque_one = 1;

#define LINK(name, next)                                                                           \
    FRAME static uint32_t name(uint32_t value)                                                     \
    {                                                                                              \
        uint32_t result = next(value + opaque_one);                                                \
        return result * 3 + opaque_one;                                                            \
    }

FRAME static uint32_t leaf(uint32_t value)
{
    for (uint32_t i = 0; i < 12 * opaque_one; i++)
        value = value * 33 + (value >> 7);
    return value;
}

LINK(chain5, leaf)
LINK(chain4, chain5)
LINK(chain3, chain4)
LINK(chain2, chain3)
LINK(chain1, chain2)

FRAME static uint32_t recurse(uint32_t depth)
{
    uint32_t result = depth ? recurse(depth - 1) : leaf(depth);
    return result ^ (result >> 3) ^ opaque_one;
}

FRAME static uint32_t recursion(uint32_t seed)
{
    return recurse(4) + seed;
}

static uint32_t (*volatile indirect)(uint32_t) = leaf;

FRAME static uint32_t tail_indirect(uint32_t seed)
{
    return indirect(seed ^ 5);
}

FRAME static uint32_t tail_calls(uint32_t seed)
{
    return seed & 1 ? tail_indirect(leaf(seed)) : leaf(seed + 1);
}

FRAME static uint32_t choose(uint32_t which, uint32_t value)
{
    /* clang-format off */
    switch (which) {
    case 0: return value + 7;
    case 1: return leaf(value) ^ 3;
    case 2: return value * value;
    case 3: return value >> 3;
    case 4: return value / 7;
    case 5: return ~value;
    case 6: return value % (opaque_one + 10);
    case 7: return value << 9;
    default: return value;
    }
    /* clang-format on */
}

FRAME static uint32_t switches(uint32_t seed)
{
    for (uint32_t i = 0; i < 18; i++)
        seed += choose(i % 9, seed);
    return seed;
}

FRAME static uint32_t sum_bytes(const volatile uint8_t *bytes, size_t size)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < size; i += 1 + size / 16)
        sum += bytes[i];
    return sum;
}

FRAME static uint32_t variable_frame(uint32_t seed, uint32_t depth)
{
    size_t size = 4 + (seed >> depth) % 90;
    uint8_t *bytes = __builtin_alloca(size);
    memset(bytes, (int)(seed & 0xFF), size);
    uint32_t inner = depth ? variable_frame(seed, depth - 1) : chain4(seed);
    return inner + sum_bytes(bytes, size);
}

FRAME static uint32_t variable_frames(uint32_t seed)
{
    return variable_frame(seed, seed % 3) + 1;
}

FRAME static uint32_t large_frame(uint32_t seed)
{
    volatile uint8_t bytes[2400];
    for (size_t i = 0; i < sizeof bytes; i += 1 + sizeof bytes / 16)
        bytes[i] = (uint8_t)(seed + i);
    return sum_bytes(bytes, sizeof bytes) + 1;
}

typedef struct {
    uint32_t words[7];
} Record;

FRAME static uint32_t variadic(Record record, int count, ...)
{
    va_list more;
    va_start(more, count);
    uint32_t sum = leaf(record.words[opaque_one]);
    while (count--)
        sum += va_arg(more, uint32_t); // NOLINT(clang-analyzer-valist.Uninitialized)
    va_end(more);
    return sum;
}

FRAME static uint32_t few_named(uint32_t first, ...)
{
    va_list more;
    va_start(more, first);
    uint32_t second = va_arg(more, uint32_t); // NOLINT(clang-analyzer-valist.Uninitialized)
    va_end(more);
    return variadic((Record){{first, second}}, 3, first, second, first) + 1;
}

FRAME static uint32_t arguments(uint32_t seed)
{
    return few_named(seed, seed >> 4) + 1;
}

FRAME static uint32_t arithmetic(uint32_t seed)
{
    double wide = (double)seed / 3.7 + (double)(int32_t)seed * 1e-3 - 11.0;
    float narrow = (float)(seed & 0xFFFF) / 1.3f + (float)wide * 1e-6f;
    uint64_t quotient = ((uint64_t)seed << 21) / (seed % 1000 + opaque_one);
    int64_t remainder = -(int64_t)quotient % (int64_t)(opaque_one + 76);
    uint32_t called = leaf(seed);
    return (uint32_t)(int32_t)(wide / 8) + (uint32_t)(int32_t)narrow + (uint32_t)remainder +
           (wide > narrow) + called;
}

static int compare(const void *left, const void *right)
{
    return (int)(*(const uint32_t *)left % 251) - (int)(*(const uint32_t *)right % 251);
}

FRAME static uint32_t library(uint32_t seed)
{
    uint32_t values[9];
    char text[80], copy[80];
    for (size_t i = 0; i < 9; i++)
        values[i] = next_random(&seed);
    qsort(values, 9, sizeof *values, compare);
    snprintf(text, sizeof text, "%lu and %s at %x", (unsigned long)values[0], "some text", 77);
    memcpy(copy + seed % 4, text, strlen(text) + 1);
    memmove(text + 1, text, 30 * opaque_one);
    char *block = malloc(20 + seed % 50);
    NO_TAIL_CALL();
    uint32_t result = (uint32_t)strlen(copy + seed % 4) + (strcmp(text, copy + seed % 4) < 0);
    free(block);
    return result;
}

static jmp_buf escape;

FRAME static _Noreturn void give_up(uint32_t seed)
{
    longjmp(escape, 1 + (int)(leaf(seed) & 1));
}

FRAME static void descend(uint32_t seed, uint32_t depth)
{
    if (depth == 0 && opaque_one)
        give_up(seed);
    if (depth)
        descend(seed, depth - 1);
    NO_TAIL_CALL();
}

FRAME static uint32_t long_jump(uint32_t seed)
{
    if (setjmp(escape))
        return 1;
    descend(seed, 2);
    return 0;
}

BOARD_RAM_FUNCTION static uint32_t in_ram(uint32_t seed)
{
    return leaf(seed) + opaque_one;
}

LINK(far_calls, in_ram)

static volatile uint32_t handled;

FRAME static void slow_handler(void)
{
    handled = chain3(handled) + switches(handled);
}

FRAME static void urgent_handler(void)
{
    handled = (uint32_t)((float)(leaf(handled) & 0xFF) * 1.5f);
}

static uint32_t (*const parts[])(uint32_t) = {
    chain1,    recursion,  tail_calls, switches,  variable_frames, large_frame,
    arguments, arithmetic, library,    long_jump, far_calls,       use_objects,
};

FRAME static uint32_t run_parts(uint32_t rounds)
{
    uint32_t seed = 1, sum = 0;
    while (rounds--)
        for (size_t part = 0; part < sizeof parts / sizeof *parts; part++)
            sum = sum * 31 + parts[part](next_random(&seed));
    return sum;
}

int main(void)
{
    const uint32_t expected = run_parts(8), began = board_microseconds();
    int status = 0;
    board_timer(0, 1700, slow_handler);
    board_timer(1, 610, urgent_handler);
    start_sampling(8000);
    while (board_microseconds() - began < MILLISECONDS * 1000)
        status |= run_parts(8) != expected;
    firmprof_stop();
    return status;
}
