/* Holds a comparison to the user's rules. Only what is shown to lie within its limit passes. */
#pragma once

#include "diff/blame.h"
#include "diff/rule.h"

/* In rising order of severity. */
typedef enum {
    VERDICT_NONE, /* there is no rule */
    VERDICT_PASS,
    VERDICT_INCONCLUSIVE,
    VERDICT_FAIL,
} Verdict;

/* A rule, applied to one thing. */
typedef struct {
    const Rule *rule;
    const char *subject; /* a function, a pattern or a counter run's name; NULL for the whole */
    Verdict verdict;
    GString *message;
    GArray *culprits; /* Culprit, where the whole grew; else NULL */
} Gate;

/* Gate. Fails if a limit is in a unit that the inputs do not have. */
GArray *gates_judge(const Comparison *comparison, const GArray *rules, GError **error);

Verdict gates_verdict(const GArray *gates);

/* "pass". */
const char *verdict_name(Verdict verdict);
