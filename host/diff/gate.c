#include "diff/gate.h"

#include <math.h>

typedef struct {
    const Comparison *comparison;
    const Rule *rule;
    GArray *gates;
} Judge;

static void clear_gate(void *data)
{
    Gate *gate = data;
    g_string_free(gate->message, TRUE);
    g_clear_pointer(&gate->culprits, g_array_unref);
}

static Gate *add_gate(Judge *judge, const char *subject)
{
    Gate gate = {judge->rule, subject, VERDICT_INCONCLUSIVE, g_string_new(NULL), NULL};
    g_array_append_val(judge->gates, gate);
    return &g_array_index(judge->gates, Gate, judge->gates->len - 1);
}

/* How to bring the margin down to one that is likely to decide. */
static void advise(const Judge *judge, Gate *gate, Estimate measured, double margin)
{
    const Comparison *comparison = judge->comparison;
    double limit = judge->rule->limit;
    double room = judge->rule->kind == LIMIT_GROWTH && limit > 0
                      ? limit
                      : fmax(fabs(limit - measured.value), margin / 2);
    double factor = ceil(pow(margin / (fmin(room, margin) / 2), 2));
    bool few_runs = margin > 3 * sqrt(measured.variance);
    if (few_runs || measured.drift > measured.variance / 2) {
        g_string_append(gate->message, " The runs differ among themselves or in their sampling "
                                       "rate: give more runs a side, all at one rate.");
        return;
    }
    double shortest = INFINITY;
    for (guint i = 0; i < comparison->runs->len; i++)
        shortest = fmin(shortest, (double)comparison_run(comparison, i)->profile->facts.duration);
    g_string_append_printf(gate->message, " Record %.0f times as long", factor);
    if (shortest > 0 && comparison->sampled)
        g_string_append_printf(gate->message, ", about %s a run",
                               words_time(shortest * factor).text);
    g_string_append_c(gate->message, '.');
}

/* `hidden` is how much more the value could be without the samples showing it. */
static void decide(const Judge *judge, Gate *gate, Estimate measured, double hidden,
                   const char *obstacle)
{
    double limit = judge->rule->limit, margin = estimate_margin(measured, ESTIMATE_RISK);
    double low = measured.value - margin, high = measured.value + margin;
    /* An increase need only be real and, at the best estimate, too large. */
    double floor = judge->rule->kind == LIMIT_GROWTH ? 0 : limit;
    if (judge->comparison->doubts->len)
        g_string_append(gate->message, " A capture is not sound: see the warnings.");
    else if (obstacle)
        g_string_append_printf(gate->message, " %s", obstacle);
    else if (measured.value > limit && low > floor)
        gate->verdict = VERDICT_FAIL;
    else if (high + hidden <= limit)
        gate->verdict = VERDICT_PASS;
    else if (high <= limit)
        g_string_append(gate->message, " Incomplete stacks could hide enough to exceed the limit; "
                                       "'firmprof report' says why they are incomplete.");
    else
        advise(judge, gate, measured, margin);
}

static void judge_growth(const Judge *judge, Gate *gate, Change change, double hidden,
                         const char *obstacle)
{
    if (change.base.value <= 0) {
        bool exact = change.base.variance <= 0 && !obstacle && !judge->comparison->doubts->len;
        g_string_append(gate->message, " is zero in BASE.");
        if (exact)
            gate->verdict = change.new.value > 0 ? VERDICT_FAIL : VERDICT_PASS;
        return;
    }
    Estimate growth = estimate_growth(change.base, change.new);
    double margin = estimate_margin(growth, ESTIMATE_RISK);
    g_string_append_printf(gate->message, " changed by %+.1f%% (%+.1f%% to %+.1f%%).",
                           100 * growth.value, 100 * (growth.value - margin),
                           100 * (growth.value + margin));
    decide(judge, gate, growth, hidden / change.base.value, obstacle);
}

/* A loop that polls is busy, and shrinks by as much as the work grows. */
static void mention_offset(const Judge *judge, Gate *gate)
{
    const Comparison *comparison = judge->comparison;
    const char *shrunk = NULL;
    double grown = 0;
    for (guint i = 0; i < comparison->functions->len; i++) {
        const FunctionChange *row = &g_array_index(comparison->functions, FunctionChange, i);
        double increase = row->significant ? row->self.new.value - row->self.base.value : 0;
        grown += fmax(increase, 0);
        shrunk = !shrunk && increase < 0 ? row->name : shrunk;
    }
    if (shrunk && grown > judge->rule->limit * comparison->busy.base.value)
        g_string_append_printf(gate->message,
                               " Other functions grew by %s while %s shrank. If it only waits, "
                               "compare the work alone with --focus.",
                               comparison_words(comparison, grown).text, shrunk);
}

static void judge_whole(Judge *judge)
{
    const Comparison *comparison = judge->comparison;
    Gate *gate = add_gate(judge, NULL);
    g_string_printf(gate->message, "The %s", comparison_subject(comparison));
    judge_growth(judge, gate, comparison->busy, 0, comparison->unmatched);
    if (gate->verdict == VERDICT_FAIL)
        gate->culprits = blame_increase(comparison);
    else if (gate->verdict == VERDICT_PASS)
        mention_offset(judge, gate);
}

/* Sums, for each run, the stacks that hold a matching function, and returns whether there is any.
 */
static bool sum_matching(const Judge *judge, Cost *parts)
{
    const NamedStacks *named = &judge->comparison->named;
    const Profile *profile = named->profile;
    g_autofree bool *matches = g_new0(bool, profile->functions.count);
    for (FunctionId id = 1; id < profile->functions.count; id++)
        matches[id] = function_matches(profile_function(profile, id), judge->rule->function);
    for (guint i = 0; i < judge->comparison->functions->len; i++) {
        const FunctionChange *row = &g_array_index(judge->comparison->functions, FunctionChange, i);
        matches[row->id] |= g_str_equal(row->name, judge->rule->function);
    }

    bool found = false;
    g_autofree bool *holds = g_new0(bool, profile->stacks.count);
    for (StackId id = 1; id < profile->stacks.count; id++) {
        holds[id] =
            holds[profile_stack(profile, id)->parent] || matches[named_stacks_function(named, id)];
        found |= holds[id];
        for (guint run = 0; holds[id] && run < named->costs->len; run++)
            cost_add(&parts[run], &named_stacks_costs(named, run)[id]);
    }
    return found;
}

static Change shares_of(const Comparison *comparison, const Cost *parts)
{
    g_autofree Estimate *runs = g_new(Estimate, comparison->runs->len);
    for (guint i = 0; i < comparison->runs->len; i++)
        runs[i] = diff_run_share(comparison_run(comparison, i), &parts[i]);
    return comparison_pool(comparison, runs);
}

static void judge_function(Judge *judge, const Cost *parts)
{
    const Comparison *comparison = judge->comparison;
    const Rule *rule = judge->rule;
    g_autofree Cost *truncated = g_new(Cost, comparison->runs->len);
    bool flat = false;
    for (guint i = 0; i < comparison->runs->len; i++) {
        const DiffRun *run = comparison_run(comparison, i);
        truncated[i] = run->truncated;
        flat |= !run->view->walked.count;
    }
    Change (*measure)(const Comparison *, const Cost *) =
        rule->kind == LIMIT_SHARE ? shares_of : comparison_cost;
    Change change = measure(comparison, parts);
    double hidden = measure(comparison, truncated).new.value;

    Gate *gate = add_gate(judge, rule->function);
    g_string_printf(gate->message, "%s, %s its callees,", rule->function,
                    flat ? "without" : "with");
    double value = change.new.value, margin = estimate_margin(change.new, ESTIMATE_RISK);
    if (rule->kind == LIMIT_GROWTH) {
        judge_growth(judge, gate, change, hidden, comparison->unmatched);
    } else if (rule->kind == LIMIT_SHARE) {
        g_string_append_printf(gate->message, " has a share of %s %s.", words_share(value).text,
                               words_margin(margin).text);
        decide(judge, gate, change.new, hidden, NULL);
    } else {
        g_string_append_printf(
            gate->message, " takes %s ±%s of the %s.", comparison_words(comparison, value).text,
            comparison_words(comparison, margin).text, comparison_subject(comparison));
        decide(judge, gate, change.new, hidden, comparison->unmatched);
    }
    if (value <= 0)
        g_string_append(gate->message, " It has no samples in NEW: was it renamed?");
}

/* More of any other event, such as cache hits, need not be worse. */
static bool is_cost(const char *event)
{
    return !g_ascii_strcasecmp(event, "cycles") || !g_ascii_strcasecmp(event, "instructions");
}

static void judge_counter(Judge *judge, const CounterChange *counter)
{
    const Rule *rule = judge->rule;
    bool counts = rule->kind == LIMIT_COUNT && !g_ascii_strcasecmp(rule->unit, counter->event);
    bool grows = rule->kind == LIMIT_GROWTH && is_cost(counter->event) && counter->in_base;
    if (!(counts || grows) ||
        (rule->function && !function_matches(&(Function){.name = counter->name}, rule->function)))
        return;
    Gate *gate = add_gate(judge, counter->name);
    bool usable = !counter->doubt || (counts && counter->in_new && !counter->in_base);
    g_string_printf(gate->message, "%s%s%s", counter->name, *counter->name ? ": " : "",
                    counter->event);
    if (!usable) {
        g_string_append_printf(gate->message, " cannot be judged: %s.", counter->doubt);
    } else if (grows) {
        judge_growth(judge, gate, counter->change, 0, NULL);
    } else {
        g_string_append_printf(gate->message, " measured %.1f.", counter->change.new.value);
        decide(judge, gate, counter->change.new, 0, NULL);
    }
}

static bool judge_rule(Judge *judge, GError **error)
{
    const Comparison *comparison = judge->comparison;
    const Rule *rule = judge->rule;
    const View *view = comparison_run(comparison, 0)->view;
    const char *unit = metric_unit(view->profile, view->metric);
    bool unit_fits = rule->kind == LIMIT_TIME    ? view_is_in_time(view)
                     : rule->kind == LIMIT_COUNT ? !g_ascii_strcasecmp(rule->unit, unit)
                                                 : true;
    guint before = judge->gates->len;
    g_autofree Cost *parts = g_new0(Cost, comparison->runs->len);
    if (comparison->sampled && !rule->function)
        judge_whole(judge);
    else if (comparison->sampled && unit_fits && sum_matching(judge, parts))
        judge_function(judge, parts);
    for (guint i = 0; i < comparison->counters->len; i++)
        judge_counter(judge, &g_array_index(comparison->counters, CounterChange, i));

    if (judge->gates->len > before)
        return true;
    if (!unit_fits)
        return fail(error,
                    "%s: the samples are weighed in %s, and no counter run of that name counts %s; "
                    "change the unit (ns, us, ms and s are times) or --metric",
                    rule->text, unit, rule->unit);
    g_string_printf(add_gate(judge, rule->function)->message,
                    "%s is in neither run. Check the name, or record for longer.",
                    rule->function ? rule->function : "A count of cycles or instructions");
    return true;
}

GArray *gates_judge(const Comparison *comparison, const GArray *rules, GError **error)
{
    g_autoptr(GArray) gates = g_array_new(FALSE, FALSE, sizeof(Gate));
    g_array_set_clear_func(gates, clear_gate);
    for (guint i = 0; i < rules->len; i++)
        if (!judge_rule(&(Judge){comparison, &g_array_index(rules, Rule, i), gates}, error))
            return NULL;
    return g_steal_pointer(&gates);
}

Verdict gates_verdict(const GArray *gates)
{
    Verdict worst = VERDICT_NONE;
    for (guint i = 0; i < gates->len; i++)
        worst = MAX(worst, g_array_index(gates, Gate, i).verdict);
    return worst;
}

const char *verdict_name(Verdict verdict)
{
    static const char *const names[] = {"none", "pass", "inconclusive", "fail"};
    return names[verdict];
}
