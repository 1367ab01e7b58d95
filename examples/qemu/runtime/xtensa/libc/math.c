/* <math.h> by plain series: right to about 14 digits for arguments of moderate size. */
#include <math.h>
#include <stdint.h>

typedef union {
    double value;
    uint64_t bits;
} Double;

#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33
#define HALF_PI_HIGH 0x1.921fb544p0
#define HALF_PI_LOW 0x1.0b4611a626331p-34

double fabs(double x)
{
    return __builtin_fabs(x);
}

double copysign(double size, double sign)
{
    return __builtin_copysign(size, sign);
}

double trunc(double x)
{
    return fabs(x) < 0x1p52 ? copysign((double)(int64_t)x, x) : x;
}

double frexp(double x, int *exponent)
{
    *exponent = 0;
    if (x == 0 || !__builtin_isfinite(x))
        return x;
    int scaled = fabs(x) < 0x1p-1022 ? 64 : 0;
    Double parts = {scaled ? x * 0x1p64 : x};
    *exponent = (int)(parts.bits >> 52 & 0x7FF) - 1022 - scaled;
    parts.bits = (parts.bits & ~(0x7FFull << 52)) | 1022ull << 52;
    return parts.value;
}

double ldexp(double x, int exponent)
{
    for (; exponent > 1000 && fabs(x) < INFINITY; exponent -= 1000)
        x *= 0x1p1000;
    for (; exponent < -1000 && fabs(x) > 0; exponent += 1000)
        x *= 0x1p-1000;
    if (exponent > 1000 || exponent < -1000)
        return x;
    return x * (Double){.bits = (uint64_t)(exponent + 1023) << 52}.value;
}

double fmod(double x, double y)
{
    if (y == 0 || !__builtin_isfinite(x) || y != y)
        return NAN;
    double rest = fabs(x);
    while (rest >= fabs(y)) {
        int scale, unused;
        double fraction = frexp(fabs(y), &unused);
        scale = frexp(rest, &scale) < fraction ? scale - 1 : scale;
        rest -= ldexp(fraction, scale);
    }
    return copysign(rest, x);
}

/* Bit by bit, so correctly rounded. */
double sqrt(double x)
{
    if (!(x > 0 && x < INFINITY))
        return x < 0 ? NAN : x;
    int exponent;
    uint64_t rest = (uint64_t)ldexp(frexp(x, &exponent), 54), root = 0;
    rest <<= exponent & 1 ? 0 : 1;
    for (uint64_t bit = 1ull << 53; bit; bit >>= 1, rest <<= 1)
        if (rest >= 2 * root + bit) {
            rest -= 2 * root + bit;
            root += bit;
        }
    return ldexp((double)((root + 1) >> 1), ((exponent - 1) >> 1) - 52);
}

double exp(double x)
{
    if (!(fabs(x) < 800))
        return x < 0 ? 0 : x * INFINITY;
    double twos = round(x * M_LOG2E), rest = x - twos * LN2_HIGH - twos * LN2_LOW, sum = 1;
    for (int n = 13; n; n--)
        sum = 1 + sum * rest / n;
    return ldexp(sum, (int)twos);
}

/* x + x * ratio / 3 + x * ratio^2 / 5 ... */
static double odd_series(double x, double ratio, int terms)
{
    double sum = 0;
    while (terms--)
        sum = sum * ratio + 1.0 / (2 * terms + 1);
    return x * sum;
}

static double log_of_fraction(double x, int *twos)
{
    *twos = 0;
    if (!(x > 0 && x < INFINITY))
        return x == 0 ? -INFINITY : x < 0 ? NAN : x;
    x = frexp(x, twos);
    if (x < M_SQRT1_2)
        x *= 2, --*twos;
    x = (x - 1) / (x + 1);
    return 2 * odd_series(x, x * x, 11);
}

double log(double x)
{
    int twos;
    double rest = log_of_fraction(x, &twos);
    return twos * LN2_HIGH + (rest + twos * LN2_LOW);
}

double(log2)(double x)
{
    int twos;
    double rest = log_of_fraction(x, &twos);
    return twos + rest * M_LOG2E;
}

double pow(double x, double y)
{
    if (y != trunc(y) || fabs(y) > 0x1p30)
        return x == 1 ? 1 : exp(y * log(y == trunc(y) ? fabs(x) : x));
    double product = 1;
    for (uint32_t n = (uint32_t)fabs(y); n; n /= 2, x *= x)
        product *= n % 2 ? x : 1;
    return y < 0 ? 1 / product : product;
}

double cbrt(double x)
{
    double root = copysign(exp(log(fabs(x)) / 3), x);
    return root == 0 || !__builtin_isfinite(x) ? root : root - (root - x / (root * root)) / 3;
}

/* sin(x + quarters * pi / 2) */
static double sine(double x, int64_t quarters)
{
    double turns = round(x * M_2_PI), rest = x - turns * HALF_PI_HIGH - turns * HALF_PI_LOW;
    double sum = 1;
    quarters += (int64_t)turns;
    for (int n = quarters & 1 ? 16 : 17; n > 1; n -= 2)
        sum = 1 - sum * rest * rest / (n * (n - 1));
    sum *= quarters & 1 ? 1 : rest;
    return quarters & 2 ? -sum : sum;
}

double atan(double x)
{
    if (fabs(x) > 1)
        return copysign(M_PI_2, x) - atan(1 / x);
    if (fabs(x) > 0.42)
        return copysign(M_PI_4 + atan((fabs(x) - 1) / (fabs(x) + 1)), x);
    return odd_series(x, -x * x, 20);
}

double atan2(double y, double x)
{
    double angle = y == 0 ? y : atan(y / x);
    return __builtin_signbit(x) ? angle + copysign(M_PI, y) : angle;
}

/* clang-format off */
double floor(double x) { return trunc(x) > x ? trunc(x) - 1 : trunc(x); }
double ceil(double x) { return -floor(-x); }
double round(double x) { return trunc(x + copysign(0x1.fffffffffffffp-2, x)); }
long lround(double x) { return (long)round(x); }
long lroundf(float x) { return (long)round((double)x); }
double modf(double x, double *whole) { *whole = trunc(x); return x - *whole; }
double fmin(double x, double y) { return x < y || y != y ? x : y; }
double fmax(double x, double y) { return x > y || y != y ? x : y; }
double hypot(double x, double y) { return sqrt(x * x + y * y); }
double exp2(double x) { return pow(2, x); }
double log10(double x) { return log(x) / M_LN10; }
double sin(double x) { return sine(x, 0); }
double cos(double x) { return sine(x, 1); }
double tan(double x) { return sin(x) / cos(x); }
double asin(double x) { return atan2(x, sqrt((1 - x) * (1 + x))); }
double acos(double x) { return atan2(sqrt((1 - x) * (1 + x)), x); }
double sinh(double x) { return (exp(x) - exp(-x)) / 2; }
double cosh(double x) { return (exp(x) + exp(-x)) / 2; }
double tanh(double x) { return 1 - 2 / (exp(2 * x) + 1); }
float ldexpf(float x, int exponent) { return (float)ldexp(x, exponent); }
float frexpf(float x, int *exponent) { return (float)frexp((double)x, exponent); }

#define UNARY(name) float (name##f)(float x) { return (float)(name)((double)x); }
#define BINARY(name) float name##f(float x, float y) { return (float)name((double)x, (double)y); }
UNARY(fabs) UNARY(trunc) UNARY(floor) UNARY(ceil) UNARY(round) UNARY(sqrt) UNARY(cbrt) UNARY(exp)
UNARY(exp2) UNARY(log) UNARY(log2) UNARY(log10) UNARY(sin) UNARY(cos) UNARY(tan) UNARY(asin)
UNARY(acos) UNARY(atan) UNARY(sinh) UNARY(cosh) UNARY(tanh)
BINARY(copysign) BINARY(fmod) BINARY(pow) BINARY(atan2) BINARY(fmin) BINARY(fmax) BINARY(hypot)
