#include "diff/comparison.h"

#include <inttypes.h>
#include <math.h>

#include "base/progress.h"

#define FEWEST_SAMPLES 100
/* Above this load, more work lengthens the queue and not the busy time. */
#define SATURATED 0.95
/* How much of the sampler's time may be wrongly subtracted: the device only estimates it, and a
 * burst of work that ends before the next sample is never seen to be delayed by the last. */
#define OVERHEAD_DOUBT 0.1
#define OVERHEAD_DOUBT_IN_BURSTS 0.5

static bool idles(const DiffRun *run)
{
    return cost_share(&run->idle, &run->all, METRIC_TIME) > 1 - SATURATED;
}

static void add_drift(Estimate *estimate, double relative_variance)
{
    double variance = relative_variance * estimate->value * estimate->value;
    estimate->variance += variance;
    estimate->drift += variance;
}

/* A lone run is taken to drift as the other side's runs do. */
static void borrow_drift(Estimate *lone, const Estimate *other, guint other_count)
{
    if (other->wobble <= 0 || other->value <= 0)
        return;
    double factor = other_count * pow(lone->value / other->value, 2);
    lone->variance = fmax(lone->variance, factor * other->variance);
    lone->drift += factor * other->drift;
    /* The two are one guess, not two, so together they have no more degrees of freedom. */
    lone->wobble = (pow(factor + 1, 2) - 1) * other->wobble;
}

Change comparison_pool(const Comparison *comparison, const Estimate *runs)
{
    guint base_count = comparison->base_count, new_count = comparison->runs->len - base_count;
    g_autofree Estimate *drifting = g_memdup2(runs, comparison->runs->len * sizeof *runs);
    for (guint i = 0; i < comparison->runs->len; i++)
        add_drift(&drifting[i], comparison->drift * comparison->drift);
    Change change = {estimate_mean(drifting, base_count),
                     estimate_mean(drifting + base_count, new_count)};
    if (base_count == 1)
        borrow_drift(&change.base, &change.new, new_count);
    else if (new_count == 1)
        borrow_drift(&change.new, &change.base, base_count);
    return change;
}

Change comparison_cost(const Comparison *comparison, const Cost *parts)
{
    guint count = comparison->runs->len, base_count = comparison->base_count;
    g_autofree Estimate *runs = g_new(Estimate, count);
    double overhead_change = 0, doubt = OVERHEAD_DOUBT;
    for (guint i = 0; i < count; i++) {
        const DiffRun *run = comparison_run(comparison, i);
        runs[i] = diff_run_cost(run, &parts[i]);
        overhead_change +=
            run->overhead / (i < base_count ? -1.0 * base_count : count - base_count);
        doubt = fmax(doubt, OVERHEAD_DOUBT_IN_BURSTS * run->burstiness);
    }
    Change change = comparison_pool(comparison, runs);
    add_drift(&change.new, pow(doubt * overhead_change, 2));
    return change;
}

double comparison_stack_cost(const Comparison *comparison, Side side, StackId stack)
{
    double sum = 0, count = 0;
    for (guint i = 0; i < comparison->runs->len; i++) {
        if (comparison_side(comparison, i) != side)
            continue;
        const DiffRun *run = comparison_run(comparison, i);
        const Cost *cost = &named_stacks_costs(&comparison->named, i)[stack];
        sum += (double)view_value(run->view, cost) * run->scale;
        count++;
    }
    return sum / count;
}

const char *comparison_subject(const Comparison *comparison)
{
    static const char *const bases[] = {"the run", "each iteration", "each second"};
    const View *view = comparison_run(comparison, 0)->view;
    g_autofree char *subject = g_strdup_printf(
        "busy %s for %s", view_is_in_time(view) ? "time" : metric_unit(view->profile, view->metric),
        bases[comparison->basis]);
    return profile_string(comparison->named.profile, subject);
}

Words comparison_words(const Comparison *comparison, double cost)
{
    return words_amount(comparison_run(comparison, 0)->view, cost);
}

static bool check_units(const Comparison *comparison, GError **error)
{
    const DiffRun *first = comparison_run(comparison, 0);
    const char *unit = metric_unit(first->profile, first->view->metric);
    for (guint i = 1; i < comparison->runs->len; i++) {
        const DiffRun *run = comparison_run(comparison, i);
        const char *other = metric_unit(run->profile, run->view->metric);
        if (g_strcmp0(unit, other))
            return fail(error, "%s is weighed in %s and %s in %s; compare inputs of one kind",
                        first->title, unit, run->title, other);
    }
    return true;
}

static void choose_basis(Comparison *comparison)
{
    guint count = comparison->runs->len, marked = 0, whole = 0, timed = 0, counted = 0;
    for (guint i = 0; i < count; i++) {
        const DiffRun *run = comparison_run(comparison, i);
        const Profile *profile = run->profile;
        marked += run->iterations.count > 0;
        whole += diff_run_is_whole(run);
        timed += profile->facts.duration > 0;
        counted += profile->counter_runs.count > 1 && profile->total.count < FEWEST_SAMPLES;
    }
    comparison->sampled = counted < count;
    comparison->basis = marked == count            ? PER_ITERATION
                        : !whole && timed == count ? PER_SECOND
                                                   : PER_RUN;
    if (comparison->basis == PER_RUN && whole < count)
        comparison->unmatched = "A capture holds only part of a run, so its length says nothing of "
                                "the work. Record from firmprof_start() to firmprof_stop(), or "
                                "call firmprof_mark() after each iteration.";
    if (marked && marked < count)
        g_ptr_array_add(comparison->notes, g_strdup("Only some runs have marks, so none is used."));
    if (comparison->sampled && count == 2 && comparison->drift <= 0)
        g_ptr_array_add(
            comparison->notes,
            g_strdup("With one run a side, the intervals leave out drift between boots. "
                     "Give several runs, or --drift."));
    if (comparison->sampled && comparison_run(comparison, 0)->profile->facts.unit)
        g_ptr_array_add(comparison->notes,
                        g_strdup("These inputs state no sampling rate: it is taken to be equal."));
}

G_GNUC_PRINTF(2, 3) static void doubt(Comparison *comparison, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(comparison->doubts, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static void check_length(Comparison *comparison, const DiffRun *run)
{
    const Profile *profile = run->profile;
    double time = (double)profile->facts.duration;
    if (run->busy.count < FEWEST_SAMPLES) {
        double factor = ceil(2.0 * FEWEST_SAMPLES / fmax((double)run->busy.count, 1));
        doubt(comparison,
              "%s is too short: %" PRIu64 " samples of work, where %d are the least. Record %.0f "
              "times as long%s%s.",
              run->title, run->busy.count, FEWEST_SAMPLES, factor, time > 0 ? ", about " : "",
              time > 0 ? words_time(time * factor).text : "");
    } else if (comparison->basis == PER_ITERATION && !diff_run_is_whole(run) &&
               run->iterations.count < ITERATION_BATCHES) {
        doubt(comparison, "%s is too short: part of a run needs %d iterations. Record about %s.",
              run->title, ITERATION_BATCHES,
              words_time(2 * time * ITERATION_BATCHES / (double)run->iterations.count).text);
    }
    if (comparison->basis == PER_SECOND && !idles(run))
        comparison->unmatched = "The CPU hardly idles, so busy time for each second cannot show a "
                                "slowdown. Call firmprof_mark() after each iteration, or record "
                                "from firmprof_start() to firmprof_stop().";
}

static void check_losses(Comparison *comparison, const DiffRun *run)
{
    const Profile *profile = run->profile;
    if (profile->lost || profile->facts.damaged_packets)
        doubt(comparison,
              "%s is lossy: %" PRIu64 " samples lost, %" PRIu64
              " packets damaged or missing. Use a "
              "faster link or a lower rate.",
              run->title, profile->lost, profile->facts.damaged_packets);
    if (profile->facts.resets)
        doubt(comparison, "The device was reset during %s. Record again.", run->title);
    if (profile->facts.truncated)
        doubt(comparison, "%s is truncated. Record again.", run->title);
}

static double self_difference(const FunctionChange *function)
{
    return function->self.new.value - function->self.base.value;
}

static int by_change(const void *left, const void *right)
{
    const FunctionChange *a = left, *b = right;
    double x = fabs(self_difference(a)), y = fabs(self_difference(b));
    return x < y ? 1 : x > y ? -1 : strcmp(a->name, b->name);
}

/* Both arrays hold each function's runs in a row. */
static void sum_functions(const Comparison *comparison, Cost *self, Cost *total)
{
    const NamedStacks *named = &comparison->named;
    size_t count = comparison->runs->len;
    g_autofree size_t *seen = g_new0(size_t, named->profile->functions.count);
    size_t visit = 0, stacks = named->profile->stacks.count;
    g_auto(Progress) progress = progress_start("Adding up", count * stacks);
    for (guint run = 0; run < count; run++) {
        for (StackId leaf = 1; leaf < stacks; leaf++) {
            const Cost *cost = &named_stacks_costs(named, run)[leaf];
            if (!cost->count)
                continue;
            progress_update(&progress, run * stacks + leaf);
            visit++;
            cost_add(&self[named_stacks_function(named, leaf) * count + run], cost);
            for (StackId at = leaf; at; at = profile_stack(named->profile, at)->parent) {
                FunctionId function = named_stacks_function(named, at);
                if (seen[function] != visit) /* once, however it recurses */
                    cost_add(&total[function * count + run], cost);
                seen[function] = visit;
            }
        }
    }
}

static void add_functions(Comparison *comparison)
{
    Profile *named = comparison->named.profile;
    size_t count = comparison->runs->len;
    g_autofree Cost *self = g_new0(Cost, count * named->functions.count);
    g_autofree Cost *total = g_new0(Cost, count * named->functions.count);
    sum_functions(comparison, self, total);

    unsigned tests = 0;
    for (FunctionId id = 1; id < named->functions.count; id++) {
        const Function *function = profile_function(named, id);
        g_autofree char *name =
            function->file ? g_strdup_printf("%s (%s)", function->name, function->file) : NULL;
        FunctionChange row = {id, name ? profile_string(named, name) : function->name,
                              .self = comparison_cost(comparison, &self[id * count]),
                              .total = comparison_cost(comparison, &total[id * count])};
        bool runs = row.self.base.value > 0 || row.self.new.value > 0;
        tests += runs;
        if (runs || !comparison->named.labels[id])
            g_array_append_val(comparison->functions, row);
    }
    /* Bonferroni's correction: among many functions, some would stand out by chance. */
    for (guint i = 0; i < comparison->functions->len; i++) {
        FunctionChange *row = &g_array_index(comparison->functions, FunctionChange, i);
        row->margin = estimate_margin(estimate_difference(row->self.base, row->self.new),
                                      ESTIMATE_RISK / MAX(tests, 1));
        row->significant = fabs(self_difference(row)) > row->margin;
    }
    g_array_sort(comparison->functions, by_change);
}

Comparison *comparison_new(GPtrArray *runs, guint base_count, double drift, GError **error)
{
    g_autoptr(Comparison) comparison = g_new(Comparison, 1);
    *comparison = (Comparison){g_ptr_array_ref(runs),
                               base_count,
                               drift,
                               .functions = g_array_new(FALSE, FALSE, sizeof(FunctionChange)),
                               .counters = g_array_new(FALSE, FALSE, sizeof(CounterChange)),
                               .doubts = g_ptr_array_new_with_free_func(g_free),
                               .notes = g_ptr_array_new_with_free_func(g_free)};
    if (!check_units(comparison, error))
        return NULL;
    choose_basis(comparison);

    g_autofree Cost *busy = g_new(Cost, runs->len);
    for (guint i = 0; i < runs->len; i++) {
        DiffRun *run = runs->pdata[i];
        diff_run_measure(run, comparison->basis);
        busy[i] = run->busy;
        check_losses(comparison, run);
        if (comparison->sampled)
            check_length(comparison, run);
    }
    comparison->named = named_stacks_new(runs);
    comparison->busy = comparison_cost(comparison, busy);
    if (comparison->sampled)
        add_functions(comparison);
    comparison_add_counters(comparison);
    return g_steal_pointer(&comparison);
}

void comparison_free(Comparison *comparison)
{
    if (!comparison)
        return;
    named_stacks_clear(&comparison->named);
    g_ptr_array_unref(comparison->runs);
    g_array_unref(comparison->functions);
    g_array_unref(comparison->counters);
    g_ptr_array_unref(comparison->doubts);
    g_ptr_array_unref(comparison->notes);
    g_free(comparison);
}
