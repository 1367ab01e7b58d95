/* Prints a digest of many results of each operation. Every correct machine prints the same. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t next(void)
{
    static uint64_t state = 88172645463325252u;
    state ^= state << 13;
    state ^= state >> 7;
    return state ^= state << 17;
}

static uint64_t integer(void)
{
    uint64_t bits = next();
    return bits >> next() % 64 ^ -(bits & 1);
}

/* Any bits; or values that are close to each other, or special. */
static double real(void)
{
    static const double special[] = {0.0, -0.0, INFINITY, -INFINITY, NAN, 1, 0x1p-1074, 0x1p-149};
    uint64_t bits = next(), kind = next() % 8;
    double value;
    memcpy(&value, &bits, sizeof value);
    return kind < 2   ? value
           : kind < 3 ? special[bits % 8]
           : kind < 4 ? ldexp((double)(bits % 4096), (int)(next() % 80) - (bits & 1 ? 1074 : 170))
                      : (double)(int64_t)integer() / 1024;
}

static uint64_t bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return value == value ? bits : 1;
}

#define DIGEST(Type, draw, expression)                                                             \
    do {                                                                                           \
        uint64_t digest = 0;                                                                       \
        for (int i = 0; i < 1500; i++) {                                                           \
            volatile Type a = (Type)draw();                                                        \
            volatile Type b = (Type)draw();                                                        \
            (void)b;                                                                               \
            digest = (digest ^ (digest >> 29)) * 0x9E3779B97F4A7C15u + (uint64_t)(expression);     \
        }                                                                                          \
        printf("%s %08x\n", #Type " " #expression, (unsigned)(digest >> 32));                      \
    } while (0)

#define REAL_OPERATIONS(Type)                                                                      \
    DIGEST(Type, real, bits_of(a + b));                                                            \
    DIGEST(Type, real, bits_of(a - b));                                                            \
    DIGEST(Type, real, bits_of((a) * (b)));                                                        \
    DIGEST(Type, real, bits_of(a / b));                                                            \
    DIGEST(Type, real, (a < b) + 2 * (a <= b) + 4 * (a == b) + 8 * (a >= b) + 16 * (a > b));       \
    DIGEST(Type, real, fabs((double)a) < 0x1p63 ? (int64_t)a : 0);                                 \
    DIGEST(Type, real, fabs((double)a) < 0x1p31 ? (int32_t)a : 0);                                 \
    DIGEST(Type, real, a >= 0 && a < 0x1p64 ? (uint64_t)a : 0)

#define INTEGER_OPERATIONS(Type)                                                                   \
    DIGEST(Type, integer, b + 1u > 1 ? a / b : 0);                                                 \
    DIGEST(Type, integer, b + 1u > 1 ? a % b : 0);                                                 \
    DIGEST(Type, integer, a >> (b & (8 * sizeof a - 1)));                                          \
    DIGEST(Type, integer, bits_of((double)a) ^ bits_of((float)a))

int main(void)
{
    REAL_OPERATIONS(float);
    REAL_OPERATIONS(double);
    INTEGER_OPERATIONS(uint32_t);
    INTEGER_OPERATIONS(uint64_t);
    DIGEST(int32_t, integer, b && b != -1 ? a / b ^ a % b : 0);
    DIGEST(int64_t, integer, b && b != -1 ? a / b ^ a % b ^ a >> (b & 63) : 0);
    DIGEST(int64_t, integer, bits_of((double)a) ^ bits_of((float)(int32_t)a));
    DIGEST(uint64_t, integer, a * b ^ a << (b & 63) ^ __builtin_bswap64(a));
    DIGEST(double, real, bits_of(sqrt(a)));
    DIGEST(double, real, bits_of(floor(a)) ^ bits_of(ceil(b)) * 3 ^ bits_of(round(a)) * 5);
    DIGEST(double, real, fabs(a / b) < 1e30 ? bits_of(fmod(a, b)) : 0);

    static const char *const texts[] = {"0.3", "-.75", "2", "11.5e0", "123456e-4"};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
        double x = strtod(texts[i], NULL), size = fabs(x);
        printf("%.9f %.9f %.9f %.6f %.9f %.9f %.9f %.6f %.9f %.9f\n", sin(x), cos(x), tan(x),
               exp(x), log(size), log10(size), cbrt(x), pow(size, 2.3), atan2(x, -2), acos(x / 13));
    }
    return 0;
}
