/* How far a profile can be trusted, in words: the header of every report. */
#pragma once

#include <stdio.h>

#include "profile/view.h"

typedef struct {
    const char *label; /* "Samples"; NULL for a warning */
    char *text;
} TrustLine;

/* TrustLine, facts first and then warnings. Free with g_array_unref. */
GArray *trust_lines(const View *view);

void trust_print(const View *view, const char *title, FILE *out);

/* The profiler's interrupt and its sampled functions, as a share of all cores' time. */
double trust_overhead(const View *view);

/* The share of the running or sleeping time that was work. */
double trust_cpu_load(const View *view);
