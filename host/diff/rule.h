/* The limits that a user sets, parsed. */
#pragma once

#include "base/error.h"

typedef enum {
    LIMIT_GROWTH, /* over BASE, as a fraction */
    LIMIT_SHARE,  /* of NEW's samples, as a fraction */
    LIMIT_TIME,   /* nanoseconds */
    LIMIT_COUNT,  /* of a counter */
} LimitKind;

typedef struct {
    char *text;     /* as typed, with its option */
    char *function; /* a name or a pattern; NULL for the whole */
    LimitKind kind;
    double limit;
    char *unit; /* of a count */
} Rule;

/* Rule. `increase` and `budgets` are the options' values, and may be NULL. */
GArray *rules_parse(const char *increase, char *const *budgets, GError **error);

/* "5%" is 0.05. */
bool rules_parse_percentage(const char *option, const char *text, double *fraction, GError **error);
