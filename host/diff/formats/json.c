/* A comparison for scripts. docs/comparing.md lists the keys. */
#include <jansson.h>

#include "diff/formats/formats.h"

static json_t *interval(double value, double margin)
{
    return json_pack("{sfsfsf}", "value", value, "low", value - margin, "high", value + margin);
}

static json_t *estimate_json(Estimate estimate)
{
    return interval(estimate.value, estimate_margin(estimate, ESTIMATE_RISK));
}

static json_t *change_json(Change change)
{
    return json_pack(
        "{so?so?so?so?}", "base", estimate_json(change.base), "new", estimate_json(change.new),
        "difference", estimate_json(estimate_difference(change.base, change.new)), "growth",
        change.base.value > 0 ? estimate_json(estimate_growth(change.base, change.new)) : NULL);
}

static json_t *texts_json(const GPtrArray *texts)
{
    json_t *list = json_array();
    for (guint i = 0; i < texts->len; i++)
        json_array_append_new(list, json_string(texts->pdata[i]));
    return list;
}

static json_t *runs_json(const Comparison *comparison)
{
    json_t *list = json_array();
    for (guint i = 0; i < comparison->runs->len; i++) {
        const DiffRun *run = comparison_run(comparison, i);
        const Profile *profile = run->profile;
        json_array_append_new(
            list,
            json_pack("{sssssIsIsIsIsf}", "side",
                      comparison_side(comparison, i) == SIDE_BASE ? "base" : "new", "input",
                      run->title, "samples", (json_int_t)profile->total.count, "lost",
                      (json_int_t)profile->lost, "duration", (json_int_t)profile->facts.duration,
                      "iterations", (json_int_t)run->iterations.count, "busy",
                      diff_run_cost(run, &run->busy).value));
    }
    return list;
}

static json_t *functions_json(const GArray *functions)
{
    json_t *list = json_array();
    for (guint i = 0; i < functions->len; i++) {
        const FunctionChange *row = &g_array_index(functions, FunctionChange, i);
        json_array_append_new(
            list, json_pack("{sssososo?sb}", "name", row->name, "self", change_json(row->self),
                            "total", change_json(row->total), "margin", json_real(row->margin),
                            "significant", row->significant));
    }
    return list;
}

static json_t *counters_json(const GArray *counters)
{
    json_t *list = json_array();
    for (guint i = 0; i < counters->len; i++) {
        const CounterChange *row = &g_array_index(counters, CounterChange, i);
        json_array_append_new(
            list, json_pack("{sssssIso?ss?}", "name", row->name, "event", row->event, "core",
                            (json_int_t)row->core, "change",
                            row->in_base && row->in_new ? change_json(row->change) : NULL, "doubt",
                            row->doubt));
    }
    return list;
}

static json_t *gate_json(const Gate *gate)
{
    json_t *responsible = json_array();
    if (gate->subject && gate->verdict == VERDICT_FAIL)
        json_array_append_new(responsible, json_pack("{sss[]}", "name", gate->subject, "callers"));
    for (guint i = 0; gate->culprits && i < gate->culprits->len; i++) {
        const Culprit *culprit = &g_array_index(gate->culprits, Culprit, i);
        json_array_append_new(
            responsible, json_pack("{sss[s*s*s*]}", "name", culprit->function->name, "callers",
                                   culprit->callers[0], culprit->callers[1], culprit->callers[2]));
    }
    return json_pack("{ssssssso}", "rule", gate->rule->text, "verdict", verdict_name(gate->verdict),
                     "message", gate->message->str, "responsible", responsible);
}

bool diff_write_json(const DiffReport *report, FILE *out, GError **error)
{
    static const char *const bases[] = {"run", "iteration", "second"};
    const Comparison *comparison = report->comparison;
    const View *view = comparison_run(comparison, 0)->view;
    json_t *gates = json_array(), *warnings = texts_json(comparison->doubts);
    for (guint i = 0; i < report->gates->len; i++)
        json_array_append_new(gates, gate_json(&g_array_index(report->gates, Gate, i)));
    if (comparison->sampled && comparison->unmatched)
        json_array_append_new(warnings, json_string(comparison->unmatched));

    json_auto_t *root = json_pack(
        "{sssssssososososo?soso}", "verdict", verdict_name(gates_verdict(report->gates)), "unit",
        metric_unit(view->profile, view->metric), "per", bases[comparison->basis], "gates", gates,
        "warnings", warnings, "notes", texts_json(comparison->notes), "runs", runs_json(comparison),
        "busy", comparison->sampled ? change_json(comparison->busy) : NULL, "functions",
        functions_json(comparison->functions), "counters", counters_json(comparison->counters));
    if (!root)
        return fail(error, "the comparison cannot be written as JSON; try --format text");
    json_dumpf(root, out, JSON_INDENT(1) | JSON_REAL_PRECISION(9));
    fputc('\n', out);
    return true;
}
