/* The compiler's integer helpers. Debian's libgcc is for call0 only, and leaves out those that the
 * ESP8266 has in ROM. */
#include <stdint.h>

static uint64_t join(uint32_t high, uint32_t low)
{
    return (uint64_t)high << 32 | low;
}

uint64_t __umulsidi3(uint32_t a, uint32_t b)
{
    uint32_t middle = (a >> 16) * (b & 0xFFFF) + ((a & 0xFFFF) * (b & 0xFFFF) >> 16);
    uint32_t other = (a & 0xFFFF) * (b >> 16) + (middle & 0xFFFF);
    return join((a >> 16) * (b >> 16) + (middle >> 16) + (other >> 16), a * b);
}

uint64_t __muldi3(uint64_t a, uint64_t b)
{
    uint32_t cross = (uint32_t)a * (uint32_t)(b >> 32) + (uint32_t)(a >> 32) * (uint32_t)b;
    return __umulsidi3((uint32_t)a, (uint32_t)b) + join(cross, 0);
}

uint64_t __ashldi3(uint64_t value, int bits)
{
    uint32_t high = (uint32_t)(value >> 32), low = (uint32_t)value;
    return bits >= 32 ? join(low << (bits - 32), 0)
                      : join(high << bits | low >> 1 >> (31 - bits), low << bits);
}

uint64_t __lshrdi3(uint64_t value, int bits)
{
    uint32_t high = (uint32_t)(value >> 32), low = (uint32_t)value;
    return bits >= 32 ? high >> (bits - 32)
                      : join(high >> bits, low >> bits | high << 1 << (31 - bits));
}

uint64_t __ashrdi3(uint64_t value, int bits)
{
    return value >> 63 ? ~__lshrdi3(~value, bits) : __lshrdi3(value, bits);
}

/* Long division, unsigned and signed, at one width. */
#define DIVISION(mode, Unsigned, Signed, leading_zeros)                                            \
    static inline Unsigned divide_##mode(Unsigned rest[1], Unsigned divisor)                       \
    {                                                                                              \
        Unsigned quotient = 0;                                                                     \
        if (!divisor || divisor > *rest)                                                           \
            return 0;                                                                              \
        int steps = leading_zeros(divisor) - leading_zeros(*rest);                                 \
        for (divisor <<= steps; steps >= 0; steps--, divisor >>= 1) {                              \
            quotient = quotient * 2 + (*rest >= divisor);                                          \
            *rest -= *rest >= divisor ? divisor : 0;                                               \
        }                                                                                          \
        return quotient;                                                                           \
    }                                                                                              \
    Unsigned __udiv##mode##3(Unsigned a, Unsigned b)                                               \
    {                                                                                              \
        return divide_##mode(&a, b);                                                               \
    }                                                                                              \
    Unsigned __umod##mode##3(Unsigned a, Unsigned b)                                               \
    {                                                                                              \
        divide_##mode(&a, b);                                                                      \
        return a;                                                                                  \
    }                                                                                              \
    Signed __div##mode##3(Signed a, Signed b)                                                      \
    {                                                                                              \
        Unsigned rest = a < 0 ? -(Unsigned)a : (Unsigned)a;                                        \
        Unsigned quotient = divide_##mode(&rest, b < 0 ? -(Unsigned)b : (Unsigned)b);              \
        return (Signed)((a < 0) != (b < 0) ? -quotient : quotient);                                \
    }                                                                                              \
    Signed __mod##mode##3(Signed a, Signed b)                                                      \
    {                                                                                              \
        return (Signed)((Unsigned)a - (Unsigned)__div##mode##3(a, b) * (Unsigned)b);               \
    }

DIVISION(si, uint32_t, int32_t, __builtin_clz)
DIVISION(di, uint64_t, int64_t, __builtin_clzll)

uint32_t __bswapsi2(uint32_t value)
{
    uint32_t swapped = 0;
    for (volatile int i = 0; i < 4; i++, value >>= 8) /* or the compiler calls this function */
        swapped = swapped << 8 | (value & 0xFF);
    return swapped;
}

uint64_t __bswapdi2(uint64_t value)
{
    return join(__bswapsi2((uint32_t)value), __bswapsi2((uint32_t)(value >> 32)));
}

int __popcountdi2(uint64_t value)
{
    int count = 0;
    for (; value; value >>= 1)
        count += (int)(value & 1);
    return count;
}

int __popcountsi2(uint32_t value)
{
    return __popcountdi2(value);
}

int __paritysi2(uint32_t value)
{
    return __popcountdi2(value) & 1;
}

int __paritydi2(uint64_t value)
{
    return __popcountdi2(value) & 1;
}

int __ctzdi2(uint64_t value)
{
    return 63 - __builtin_clzll(value & -value);
}

int __ffsdi2(uint64_t value)
{
    return value ? __ctzdi2(value) + 1 : 0;
}
