/* The compiler's floating-point helpers: IEEE 754, rounding to nearest even. Soft-float values
 * travel in integer registers, so each function takes and gives the bits. */
#include <stdbool.h>
#include <stdint.h>

#define INLINE static inline __attribute__((always_inline))

typedef struct {
    int fraction_bits, exponent_bits;
} Format;

#define SINGLE ((Format){23, 8})
#define DOUBLE ((Format){52, 11})

/* significand * 2^(exponent - 62), with bit 62 the highest that is set. Bit 0 stands for all below.
 * Zero, infinity and NaN have exponents far outside any format. */
typedef struct {
    bool negative;
    int exponent;
    uint64_t significand;
} Number;

enum {
    ZERO = -100000,
    INFINITE = 100000,
    NOT_A_NUMBER = 200000
};

#define SPECIAL(negative, exponent) ((Number){negative, exponent, 0})

INLINE uint64_t shift_down(uint64_t value, int bits)
{
    return bits > 63 ? value != 0 : value >> bits | (value >> bits << bits != value);
}

INLINE Number normalise(bool negative, int exponent, uint64_t significand)
{
    if (!significand)
        return SPECIAL(negative, ZERO);
    int up = __builtin_clzll(significand) - 1;
    return (Number){negative, exponent - up,
                    up < 0 ? shift_down(significand, 1) : significand << up};
}

INLINE Number unpack(Format format, uint64_t bits)
{
    const int top = (1 << format.exponent_bits) - 1, up = 62 - format.fraction_bits;
    bool negative = bits >> (format.fraction_bits + format.exponent_bits) & 1;
    int exponent = (int)(bits >> format.fraction_bits) & top;
    uint64_t fraction = (bits & ((1ull << format.fraction_bits) - 1)) << up;
    if (exponent == top)
        return SPECIAL(negative, fraction ? NOT_A_NUMBER : INFINITE);
    if (!exponent)
        return normalise(negative, 1 - top / 2, fraction);
    return (Number){negative, exponent - top / 2, fraction | 1ull << 62};
}

INLINE uint64_t pack(Format format, Number number)
{
    const int top = (1 << format.exponent_bits) - 1, down = 62 - format.fraction_bits;
    uint64_t sign = number.negative ? 1ull << (format.fraction_bits + format.exponent_bits) : 0;
    int exponent = number.exponent + top / 2;
    if (exponent >= top)
        return sign | (uint64_t)(2 * top + (number.exponent == NOT_A_NUMBER))
                          << (format.fraction_bits - 1);
    uint64_t value = number.significand;
    if (exponent < 1) {
        value = shift_down(value, 1 - exponent);
        exponent = 1;
    }
    /* The leading bit, and a carry out of the rounding, add to the exponent. */
    value = (value + (1ull << (down - 1)) - 1 + (value >> down & 1)) >> down;
    return sign | (((uint64_t)(exponent - 1) << format.fraction_bits) + value);
}

INLINE Number add(Number a, Number b)
{
    if (a.exponent < b.exponent || (a.exponent == b.exponent && a.significand < b.significand)) {
        Number larger = b;
        b = a;
        a = larger;
    }
    if (a.exponent >= INFINITE)
        return b.exponent == INFINITE && a.negative != b.negative ? SPECIAL(false, NOT_A_NUMBER)
                                                                  : a;
    uint64_t small = shift_down(b.significand, a.exponent - b.exponent);
    if (a.negative == b.negative)
        return normalise(a.negative, a.exponent, a.significand + small);
    return normalise(a.negative && a.significand != small, a.exponent, a.significand - small);
}

INLINE Number subtract(Number a, Number b)
{
    b.negative = !b.negative;
    return add(a, b);
}

INLINE Number multiply(Number a, Number b)
{
    bool negative = a.negative != b.negative;
    if (a.exponent == NOT_A_NUMBER || b.exponent == NOT_A_NUMBER)
        return SPECIAL(false, NOT_A_NUMBER);
    if (a.exponent == INFINITE || b.exponent == INFINITE)
        return SPECIAL(negative, a.exponent + b.exponent ? INFINITE : NOT_A_NUMBER);
    uint32_t a1 = (uint32_t)(a.significand >> 32), a0 = (uint32_t)a.significand;
    uint32_t b1 = (uint32_t)(b.significand >> 32), b0 = (uint32_t)b.significand;
    uint64_t high = (uint64_t)a1 * b1;
    if (a0 | b0) {
        uint64_t low = (uint64_t)a0 * b0;
        uint64_t middle = (uint64_t)a1 * b0 + (uint64_t)a0 * b1 + (low >> 32);
        high = (high + (middle >> 32)) | ((uint32_t)(middle | low) != 0);
    }
    return normalise(negative, a.exponent + b.exponent + 2, high);
}

INLINE Number divide(Number a, Number b)
{
    if (!a.significand || !b.significand) {
        b.exponent = b.exponent == NOT_A_NUMBER ? NOT_A_NUMBER : -b.exponent;
        return multiply(a, b);
    }
    uint64_t quotient = 0, rest = a.significand;
    for (int bit = 0; bit < 58; bit++, rest <<= 1) {
        quotient = quotient * 2 + (rest >= b.significand);
        rest -= rest >= b.significand ? b.significand : 0;
    }
    return normalise(a.negative != b.negative, a.exponent - b.exponent + 5, quotient | (rest != 0));
}

/* -1, 0 or 1; `unordered` if either is NaN. */
INLINE int compare(Format format, uint64_t a, uint64_t b, int unordered)
{
    const uint64_t sign = 1ull << (format.fraction_bits + format.exponent_bits);
    const uint64_t infinity = sign - (1ull << format.fraction_bits);
    int64_t left = (int64_t)(a & ~sign), right = (int64_t)(b & ~sign);
    if ((uint64_t)left > infinity || (uint64_t)right > infinity)
        return unordered;
    left = a & sign ? -left : left;
    right = b & sign ? -right : right;
    return (left > right) - (left < right);
}

INLINE uint64_t truncate(Number number)
{
    uint64_t size = number.exponent < 0    ? 0
                    : number.exponent > 63 ? UINT64_MAX
                                           : number.significand << 1 >> (63 - number.exponent);
    return number.negative ? -size : size;
}

INLINE Number from_signed(int64_t value)
{
    return normalise(value < 0, 62, value < 0 ? -(uint64_t)value : (uint64_t)value);
}

/* clang-format off */
#define OPERATION(name, Bits, format, operation) \
    Bits name(Bits a, Bits b) \
    { return (Bits)pack(format, operation(unpack(format, a), unpack(format, b))); }
#define COMPARISON(name, Bits, format, unordered) \
    int name(Bits a, Bits b) { return compare(format, a, b, unordered); }
#define CONVERSION(name, To, From, expression) \
    To name(From a) { return (To)(expression); }

#define HELPERS(mode, Bits, format) \
    OPERATION(__add##mode##3, Bits, format, add) \
    OPERATION(__sub##mode##3, Bits, format, subtract) \
    OPERATION(__mul##mode##3, Bits, format, multiply) \
    OPERATION(__div##mode##3, Bits, format, divide) \
    COMPARISON(__eq##mode##2, Bits, format, 1) \
    COMPARISON(__ne##mode##2, Bits, format, 1) \
    COMPARISON(__lt##mode##2, Bits, format, 1) \
    COMPARISON(__le##mode##2, Bits, format, 1) \
    COMPARISON(__gt##mode##2, Bits, format, -1) \
    COMPARISON(__ge##mode##2, Bits, format, -1) \
    int __unord##mode##2(Bits a, Bits b) { return compare(format, a, b, 2) == 2; } \
    CONVERSION(__fix##mode##si, int32_t, Bits, truncate(unpack(format, a))) \
    CONVERSION(__fix##mode##di, int64_t, Bits, truncate(unpack(format, a))) \
    CONVERSION(__fixuns##mode##si, uint32_t, Bits, truncate(unpack(format, a))) \
    CONVERSION(__fixuns##mode##di, uint64_t, Bits, truncate(unpack(format, a))) \
    CONVERSION(__floatsi##mode, Bits, int32_t, pack(format, from_signed(a))) \
    CONVERSION(__floatdi##mode, Bits, int64_t, pack(format, from_signed(a))) \
    CONVERSION(__floatunsi##mode, Bits, uint32_t, pack(format, normalise(false, 62, a))) \
    CONVERSION(__floatundi##mode, Bits, uint64_t, pack(format, normalise(false, 62, a)))

HELPERS(sf, uint32_t, SINGLE)
HELPERS(df, uint64_t, DOUBLE)
CONVERSION(__extendsfdf2, uint64_t, uint32_t, pack(DOUBLE, unpack(SINGLE, a)))
CONVERSION(__truncdfsf2, uint32_t, uint64_t, pack(SINGLE, unpack(DOUBLE, a)))
/* clang-format on */
