#include "diff/estimate.h"

#include <glib.h>
#include <math.h>

/* From here on, Student's distribution is as good as normal. */
#define MANY_DEGREES 300

Estimate estimate_mean(const Estimate *runs, size_t count)
{
    double n = (double)count, within = 0, between = 0;
    Estimate mean = {0};
    for (size_t i = 0; i < count; i++) {
        mean.value += runs[i].value / n;
        mean.drift += runs[i].drift / (n * n);
        within += runs[i].variance / n;
    }
    mean.variance = within / n;
    if (count < 2)
        return mean;
    for (size_t i = 0; i < count; i++)
        between += pow(runs[i].value - mean.value, 2) / (n - 1);
    double excess = fmax(between - within, 0) / n;
    mean.variance += excess;
    mean.drift += excess;
    /* Once the runs' spread sets the variance, all of it is a guess, and not the excess alone. */
    mean.wobble = excess > 0 ? mean.variance * mean.variance / (n - 1) : 0;
    return mean;
}

static Estimate combine(double value, Estimate a, double a_factor, Estimate b, double b_factor)
{
    double x = a_factor * a_factor, y = b_factor * b_factor;
    return (Estimate){value, x * a.variance + y * b.variance, x * a.drift + y * b.drift,
                      x * x * a.wobble + y * y * b.wobble};
}

Estimate estimate_difference(Estimate before, Estimate after)
{
    return combine(after.value - before.value, before, 1, after, 1);
}

Estimate estimate_growth(Estimate before, Estimate after)
{
    double ratio = after.value / before.value;
    return combine(ratio - 1, before, ratio / before.value, after, 1 / before.value);
}

/* The chance that Student's t lies beyond `t` on either side, by the finite series in cosines. */
static double tails(double t, unsigned degrees)
{
    if (degrees >= MANY_DEGREES)
        return erfc(t / G_SQRT2);
    double angle = atan(t / sqrt(degrees)), cosine = cos(angle);
    double term = degrees % 2 ? cosine : 1, sum = 0;
    for (unsigned power = degrees % 2; power + 2 <= degrees; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return 1 - (degrees % 2 ? (angle + sin(angle) * sum) / G_PI_2 : sin(angle) * sum);
}

double estimate_margin(Estimate estimate, double risk)
{
    double freedom =
        estimate.wobble > 0 ? estimate.variance * estimate.variance / estimate.wobble : INFINITY;
    unsigned degrees = (unsigned)fmax(fmin(freedom + 1e-6, MANY_DEGREES), 1);
    double low = 0.5, high = 1e9;
    for (int step = 0; step < 26; step++) {
        double middle = sqrt(low * high);
        *(tails(middle, degrees) > risk ? &low : &high) = middle;
    }
    return high * sqrt(estimate.variance);
}
