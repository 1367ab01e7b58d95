#include "image/spans.h"

GArray *spans_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(Span));
}

void spans_add(GArray *spans, uint64_t low, uint64_t high, size_t value)
{
    Span span = {low, high, (uint32_t)value, 0};
    if (low < high)
        g_array_append_val(spans, span);
}

static int compare_spans(const void *left, const void *right)
{
    const Span *a = left, *b = right;
    if (a->low != b->low)
        return a->low < b->low ? -1 : 1;
    return (a->value < b->value) - (a->value > b->value);
}

static const Span *first_open(const Span *span, uint64_t address)
{
    while (span->high <= address) {
        if (!span->back)
            return NULL;
        span -= span->back;
    }
    return span;
}

void spans_index(GArray *spans)
{
    g_array_sort(spans, compare_spans);
    for (guint i = 1; i < spans->len; i++) {
        Span *span = &g_array_index(spans, Span, i);
        const Span *open = first_open(span - 1, span->low);
        span->back = open ? (uint32_t)(span - open) : 0;
    }
}

static guint count_started(const GArray *spans, uint64_t address)
{
    /* No branch depends on the address, since it would be mispredicted half of the time. */
    const Span *first = (const Span *)spans->data;
    guint low = 0, count = spans->len;
    for (; count > 1; count -= count / 2)
        low += first[low + count / 2].low <= address ? count / 2 : 0;
    return low + (count && first[low].low <= address);
}

const Span *spans_find(const GArray *spans, uint64_t address)
{
    guint started = count_started(spans, address);
    return started ? first_open(&g_array_index(spans, Span, started - 1), address) : NULL;
}

const Span *spans_find_next(const Span *span, uint64_t address)
{
    return span->back ? first_open(span - span->back, address) : NULL;
}

const Span *spans_from(const GArray *spans, uint64_t address)
{
    const Span *covering = spans_find(spans, address);
    if (covering)
        return covering;
    guint started = count_started(spans, address);
    return started < spans->len ? &g_array_index(spans, Span, started) : NULL;
}
