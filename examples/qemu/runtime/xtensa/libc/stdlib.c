/* <stdlib.h>, <assert.h> and the clock. */
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

int errno;

/* Blocks are powers of two, with a list of free ones for each size. */
struct block {
    uint32_t bits;
    struct block *next;
};

static struct block *free_blocks[32];

void *malloc(size_t size)
{
    extern char __heap_start[], __heap_end[];
    static char *unused = __heap_start;
    if (size >> 30)
        return NULL;
    uint32_t bits = 32 - (uint32_t)__builtin_clz((size + sizeof(struct block) - 1) | 15);
    struct block *block = free_blocks[bits];
    if (block) {
        free_blocks[bits] = block->next;
    } else if (1 << bits <= __heap_end - unused) {
        block = (struct block *)(void *)unused;
        block->bits = bits;
        unused += 1 << bits;
    }
    return block ? block + 1 : NULL;
}

void free(void *memory)
{
    if (memory) {
        struct block *block = (struct block *)memory - 1;
        block->next = free_blocks[block->bits];
        free_blocks[block->bits] = block;
    }
}

void *calloc(size_t count, size_t size)
{
    void *memory = __builtin_mul_overflow(count, size, &size) ? NULL : malloc(size);
    return memory ? memset(memory, 0, size) : NULL;
}

void *realloc(void *memory, size_t size)
{
    if (!memory)
        return malloc(size);
    size_t room = (1u << ((struct block *)memory)[-1].bits) - sizeof(struct block);
    if (size <= room)
        return memory;
    void *larger = malloc(size);
    if (larger) {
        memcpy(larger, memory, room);
        free(memory);
    }
    return larger;
}

/* Shell's sort. */
void qsort(void *items, size_t count, size_t size, int (*compare)(const void *, const void *))
{
    char *const first = items;
    for (size_t gap = count; gap > 1;) {
        gap = gap < 5 ? 1 : gap * 5 / 11;
        for (char *next = first + gap * size; next < first + count * size; next += size)
            for (char *b = next; b >= first + gap * size; b -= gap * size) {
                char *a = b - gap * size;
                if (compare(a, b) <= 0)
                    break;
                for (size_t i = 0; i < size; i++) {
                    char byte = a[i];
                    a[i] = b[i];
                    b[i] = byte;
                }
            }
    }
}

void *bsearch(const void *key, const void *items, size_t count, size_t size,
              int (*compare)(const void *, const void *))
{
    while (count) {
        const char *middle = (const char *)items + count / 2 * size;
        int order = compare(key, middle);
        if (!order)
            return (void *)middle;
        items = order > 0 ? middle + size : items;
        count = (count - (order > 0)) / 2;
    }
    return NULL;
}

static bool take_sign(const char **text)
{
    while (isspace((unsigned char)**text))
        ++*text;
    return (**text == '-' || **text == '+') && *(*text)++ == '-';
}

static int digit(char character)
{
    return isdigit(character) ? character - '0' : isalpha(character) ? tolower(character) - 87 : 99;
}

/* A number out of range wraps. */
unsigned long long strtoull(const char *text, char **end, int base)
{
    const char *at = text;
    bool negative = take_sign(&at);
    if ((!base || base == 16) && at[0] == '0' && digit(at[1]) == digit('x') && digit(at[2]) < 16)
        at += 2, base = 16;
    base = base ? base : *at == '0' ? 8 : 10;
    unsigned long long value = 0;
    for (; digit(*at) < base; text = ++at)
        value = value * (unsigned)base + (unsigned)digit(*at);
    if (end)
        *end = (char *)text;
    return negative ? -value : value;
}

/* Decimal only; exact for up to 15 digits and exponents up to 22. */
double strtod(const char *text, char **end)
{
    const char *at = text;
    bool negative = take_sign(&at), point = false;
    double value = 0;
    long exponent = 0;
    for (; isdigit(*at) || (*at == '.' && !point); at++) {
        if (*at == '.') {
            point = true;
        } else {
            value = value * 10 + digit(*at);
            exponent -= point;
            text = at + 1 + (at[1] == '.' && !point);
        }
    }
    if (text == at && digit(*at) == digit('e') && isdigit(at[1 + (at[1] == '-' || at[1] == '+')]))
        exponent += strtol(at + 1, (char **)&text, 10);
    if (end)
        *end = (char *)text;
    value = exponent < 0 ? value / pow(10, -exponent) : value * pow(10, exponent);
    return negative ? -value : value;
}

static unsigned long long random_state = 1;

int rand(void)
{
    random_state = random_state * 6364136223846793005u + 1;
    return (int)(random_state >> 33);
}

/* clang-format off */
void srand(unsigned seed) { random_state = seed; }
long long strtoll(const char *s, char **end, int base) { return (long long)strtoull(s, end, base); }
unsigned long strtoul(const char *s, char **end, int base) { return (size_t)strtoull(s, end, base); }
long strtol(const char *s, char **end, int base) { return (long)strtoull(s, end, base); }
float strtof(const char *text, char **end) { return (float)strtod(text, end); }
int atoi(const char *text) { return strtol(text, NULL, 10); }
long atol(const char *text) { return strtol(text, NULL, 10); }
double atof(const char *text) { return strtod(text, NULL); }
char *getenv(const char *name) { (void)name; return NULL; }
int abs(int value) { return value < 0 ? -value : value; }
long labs(long value) { return value < 0 ? -value : value; }
long long llabs(long long value) { return value < 0 ? -value : value; }
/* clang-format on */

static struct {
    void (*function)(void *);
    void *argument;
} exit_handlers[32];
static size_t exit_handler_count;

int __cxa_atexit(void (*function)(void *), void *argument, void *library)
{
    (void)library;
    if (exit_handler_count == sizeof exit_handlers / sizeof *exit_handlers)
        return -1;
    exit_handlers[exit_handler_count].function = function;
    exit_handlers[exit_handler_count++].argument = argument;
    return 0;
}

int atexit(void (*function)(void))
{
    return __cxa_atexit((void (*)(void *))function, NULL, NULL);
}

void exit(int status)
{
    while (exit_handler_count--)
        exit_handlers[exit_handler_count].function(exit_handlers[exit_handler_count].argument);
    _exit(status);
}

void abort(void)
{
    _exit(134);
}

void __assert_func(const char *file, int line, const char *function, const char *condition)
{
    printf("%s:%d: %s: assertion failed: %s\n", file, line, function, condition);
    abort();
}

time_t time(time_t *result)
{
    struct timeval now;
    gettimeofday(&now, NULL);
    return result ? *result = now.tv_sec : now.tv_sec;
}
