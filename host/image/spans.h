/* Address ranges that may nest or overlap, indexed to find those that cover an address. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct {
    uint64_t low, high; /* high is exclusive */
    uint32_t value;
    uint32_t back; /* how many places back the nearest span still open at `low` is, or 0 */
} Span;

GArray *spans_new(void);

/* Ignores an empty range. */
void spans_add(GArray *spans, uint64_t low, uint64_t high, size_t value);

/* Call after the last spans_add and before any search. */
void spans_index(GArray *spans);

/* The covering span that starts last, and among equals has the lowest value, or NULL. */
const Span *spans_find(const GArray *spans, uint64_t address);

/* The next span that covers `address`, in the same order. */
const Span *spans_find_next(const Span *span, uint64_t address);

/* The covering span, or else the first above `address`, or NULL. */
const Span *spans_from(const GArray *spans, uint64_t address);
