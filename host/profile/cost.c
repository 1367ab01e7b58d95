#include "profile/cost.h"

#include <math.h>

double cost_share(const Cost *part, const Cost *whole, Metric metric)
{
    uint64_t all = cost_value(whole, metric);
    return all ? (double)cost_value(part, metric) / (double)all : 0;
}

double cost_margin(const Cost *part, const Cost *whole, Metric metric)
{
    if (!whole->count)
        return 1;
    double share = cost_share(part, whole, metric);
    double variance = share * (1 - share) / (double)whole->count;
    if (metric != METRIC_SAMPLES && whole->weight) {
        /* The variance of a ratio of sums: one heavy sample says less than many light ones. A
         * sample's counters grow with its weight, so they are taken to spread alike. */
        double inside = part->weight_squares, outside = fmax(whole->weight_squares - inside, 0);
        variance = (inside * (1 - share) * (1 - share) + outside * share * share) /
                   ((double)whole->weight * (double)whole->weight);
    }
    /* Wilson's term, which keeps a few samples that all agree from looking certain. */
    const double z = 1.96, spread = z * z / (double)whole->count;
    return sqrt(z * z * variance + spread * spread / 4) / (1 + spread);
}
