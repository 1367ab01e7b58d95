#include "diff/iterations.h"

typedef struct {
    uint64_t start, end, count;
} Span;

static int by_start(const void *left, const void *right)
{
    const Span *a = left, *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

static int batch_of(const GArray *spans, guint index)
{
    return (int)((uint64_t)index * ITERATION_BATCHES / spans->len);
}

Iterations iterations_find(const Profile *profile)
{
    GArray *spans = g_array_new(FALSE, FALSE, sizeof(Span));
    TimelineReader reader = timeline_read(&profile->timeline);
    for (Moment mark; profile->marks && timeline_next(&reader, &mark);)
        if (mark.kind == MOMENT_MARK && mark.weight && mark.weight <= mark.time)
            g_array_append_vals(spans, &(Span){mark.time - mark.weight, mark.time, mark.count}, 1);
    g_array_sort(spans, by_start);

    Iterations iterations = {.spans = spans};
    uint64_t reach = 0; /* spans overlap where several cores mark */
    for (guint i = 0; i < spans->len; i++) {
        Span *span = &g_array_index(spans, Span, i);
        span->end = MAX(span->end, reach);
        iterations.time += span->end - MAX(span->start, reach);
        reach = span->end;
        iterations.count += span->count;
        iterations.batch_counts[batch_of(spans, i)] += span->count;
    }
    return iterations;
}

void iterations_clear(Iterations *iterations)
{
    g_clear_pointer(&iterations->spans, g_array_unref);
}

int iterations_batch_at(const Iterations *iterations, uint64_t time)
{
    const Span *spans = (const Span *)iterations->spans->data;
    guint low = 0, high = iterations->spans->len;
    while (low < high) {
        guint middle = low + (high - low) / 2;
        if (spans[middle].start < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low && time <= spans[low - 1].end ? batch_of(iterations->spans, low - 1) : -1;
}
