/* A measured quantity and how far it may be off. */
#pragma once

#include <stddef.h>

/* The chance that a stated interval misses. */
#define ESTIMATE_RISK 0.05

typedef struct {
    double value;
    double variance;
    double drift;  /* the part of the variance that a longer recording would not shrink */
    double wobble; /* the denominator of Welch's degrees of freedom; 0 if the variance is known */
} Estimate;

/* The mean of independent runs. Spread beyond their own variances is drift. */
Estimate estimate_mean(const Estimate *runs, size_t count);

Estimate estimate_difference(Estimate before, Estimate after);

/* 0.1 for a rise of 10%. `before` must not be zero. */
Estimate estimate_growth(Estimate before, Estimate after);

/* Half the width of the interval that misses with the chance `risk`. */
double estimate_margin(Estimate estimate, double risk);
