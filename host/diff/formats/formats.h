/* The ways to show a comparison. */
#pragma once

#include <stdio.h>

#include "diff/gate.h"

typedef struct {
    const Comparison *comparison;
    const GArray *gates;
    unsigned limit; /* of rows in a table; 0 for all */
} DiffReport;

/* Need not check its writes: the caller does. */
typedef bool DiffWriter(const DiffReport *report, FILE *out, GError **error);

DiffWriter diff_write_text, diff_write_markdown, diff_write_json, diff_write_svg;

/* The warnings and gates alone, as text. */
void diff_write_verdicts(const DiffReport *report, FILE *out);
