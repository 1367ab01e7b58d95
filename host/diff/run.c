#include "diff/run.h"

#include <math.h>

#include "base/progress.h"

#define MARGIN_DEVIATIONS 1.96 /* in a cost_margin */

DiffRun *diff_run_new(Profile *profile, const char *title, const Selection *selection,
                      GError **error)
{
    DiffRun *run = g_new0(DiffRun, 1);
    run->title = profile_string(profile, title);
    run->profile = profile;
    run->view = view_new(profile, selection, error);
    run->iterations = iterations_find(profile);
    if (run->view && (profile->counter_runs.count > 1 || view_require_samples(run->view, error)))
        return run;
    g_prefix_error(error, "%s: ", run->title);
    diff_run_free(run);
    return NULL;
}

void diff_run_free(DiffRun *run)
{
    iterations_clear(&run->iterations);
    view_free(run->view);
    profile_free(run->profile);
    g_free(run->work);
    g_free(run);
}

bool diff_run_is_whole(const DiffRun *run)
{
    return !run->profile->facts.unfinished && !run->profile->facts.halts;
}

static bool is_work(const View *view, ContextId id)
{
    if (!view_selects(view, id) || view_is_own(view, id))
        return false;
    /* A sample that finds the core asleep still carries what was counted before the sleep. */
    bool counted = view->metric == METRIC_INSTRUCTIONS || view->metric == METRIC_EVENT;
    return view_is_busy(view, id) ||
           (counted && profile_tally(view->profile, id)->context.state == STATE_SLEEPING);
}

typedef struct {
    double batches[ITERATION_BATCHES];
    /* Half the squared steps between each core's consecutive samples. With one sample in each cell
     * of time, only a cell in which work starts or stops is in doubt, and this bounds that doubt.
     */
    double steps;
    struct {
        bool busy;
        uint64_t weight;
    } last[UINT8_MAX + 1];
    double covered[UINT8_MAX + 1]; /* the time that each core's samples stand for */
} Tallies;

static void add_sample(DiffRun *run, Tallies *tallies, const Moment *sample, int batch)
{
    const Context *context = &profile_tally(run->profile, sample->context)->context;
    if (context->state == STATE_WAITING)
        return;
    Cost cost = moment_cost(sample);
    bool busy = is_work(run->view, sample->context);
    cost_add(&run->all, &cost);
    tallies->covered[context->core] += (double)cost.weight;
    if (!view_is_busy(run->view, sample->context))
        cost_add(&run->idle, &cost);
    if (view_selects(run->view, sample->context))
        cost_add(&run->selected, &cost);
    if (busy) {
        cost_add(&run->work[sample->context], &cost);
        cost_add(&run->busy, &cost);
        if (context->end != END_FLAT && !context_complete(context))
            cost_add(&run->truncated, &cost);
        tallies->batches[batch] += (double)view_value(run->view, &cost);
    }

    if (cost.count > 1) /* their order is not known */
        tallies->steps = INFINITY;
    else if (busy != tallies->last[context->core].busy)
        tallies->steps += pow((double)MIN(cost.weight, tallies->last[context->core].weight), 2) / 2;
    tallies->last[context->core].busy = busy;
    tallies->last[context->core].weight = cost.weight;
}

/* The whole is known, so only the part's share of it is in doubt. */
static double binomial_variance(const DiffRun *run, const Cost *part)
{
    double margin = cost_margin(part, &run->all, run->view->metric);
    return pow(margin / MARGIN_DEVIATIONS * (double)view_value(run->view, &run->all), 2);
}

static double unevenness(const DiffRun *run, const double *batches)
{
    double busy = (double)view_value(run->view, &run->busy), squares = 0;
    for (int i = 0; i < ITERATION_BATCHES; i++) {
        double share = (double)run->iterations.batch_counts[i] / (double)run->iterations.count;
        squares += pow(batches[i] - busy * share, 2);
    }
    double variance = squares * ITERATION_BATCHES / (ITERATION_BATCHES - 1);
    return busy > 0 ? fmax(variance - run->busy_variance, 0) / (busy * busy) : 0;
}

/* A cell that straddles a mark counts whole or not at all, and a stalled link makes cells long. */
static double misfit(const DiffRun *run, const Tallies *tallies, double lost)
{
    double least = 1;
    for (size_t core = 0; core < G_N_ELEMENTS(tallies->covered); core++)
        least =
            fmin(least, fabs((tallies->covered[core] + lost) / (double)run->iterations.time - 1));
    return least * least;
}

void diff_run_measure(DiffRun *run, Basis basis)
{
    const Profile *profile = run->profile;
    const Facts *facts = &profile->facts;
    run->work = g_new0(Cost, profile->tallies.count);
    Tallies tallies = {0};
    TimelineReader reader = timeline_read(&profile->timeline);
    double lost = 0; /* only within the iterations, since marks are lost with the samples */
    g_auto(Progress) progress = progress_start("Measuring", cursor_left(&reader.cursor));
    size_t moments = 0;
    for (Moment moment; timeline_next(&reader, &moment);) {
        if (++moments % 4096 == 0)
            progress_update(&progress, progress.total - cursor_left(&reader.cursor));
        uint64_t time = moment.time - (moment.kind == MOMENT_LOSS ? moment.weight / 2 : 0);
        int batch = basis == PER_ITERATION ? iterations_batch_at(&run->iterations, time) : 0;
        if (batch >= 0 && moment.kind == MOMENT_SAMPLE)
            add_sample(run, &tallies, &moment, batch);
        else if (batch >= 0 && moment.kind == MOMENT_LOSS)
            lost += (double)moment.weight;
    }
    if (!run->all.count || !profile->total.weight)
        return;

    run->busy_variance = binomial_variance(run, &run->busy);
    if (facts->timed && !facts->halts && run->view->metric == METRIC_TIME) {
        double ends = run->all.weight_squares / (double)run->all.count;
        run->busy_variance = fmin(run->busy_variance, tallies.steps + ends);
    }
    run->burstiness = fmin(tallies.steps / fmax(run->busy.weight_squares, 1), 1);
    if (basis == PER_ITERATION && !diff_run_is_whole(run))
        run->unevenness = unevenness(run, tallies.batches);
    if (basis == PER_ITERATION)
        run->unevenness += misfit(run, &tallies, lost);

    /* Samples stand for the sampler's own time too, which would make a higher rate look slower. */
    double time = (double)profile->total.weight + (double)profile->lost_time;
    double units = basis == PER_ITERATION ? (double)run->iterations.count
                   : basis == PER_SECOND  ? (double)facts->duration / 1e9
                                          : 1;
    run->overhead = fmin((double)facts->own_time / time, 0.5);
    run->scale = (1 - run->overhead) * (1 + lost / fmax((double)run->all.weight, 1)) / units;
}

Estimate diff_run_cost(const DiffRun *run, const Cost *part)
{
    double value = (double)view_value(run->view, part) * run->scale;
    double variance =
        part->count == run->busy.count ? run->busy_variance : binomial_variance(run, part);
    return (Estimate){value, variance * run->scale * run->scale + run->unevenness * value * value,
                      0, 0};
}

Estimate diff_run_share(const DiffRun *run, const Cost *part)
{
    Metric metric = run->view->metric;
    return (Estimate){cost_share(part, &run->selected, metric),
                      pow(cost_margin(part, &run->selected, metric) / MARGIN_DEVIATIONS, 2), 0, 0};
}
