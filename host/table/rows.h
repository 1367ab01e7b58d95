/* The fewest runs of code that one rule each can describe. */
#pragma once

#include "table/analysis/analysis.h"

typedef struct {
    uint32_t start, end;
    struct firmprof_rule rule;
} Row;

/* By address. What lies between two rows is not known to be code. */
GArray *rows_of(const Code *code, const Verdict *verdict);

/* Appends a TableGap for each function that has instructions without a rule. */
void rows_list_gaps(const Code *code, const Verdict *verdict, GArray *gaps);
