#include "output/html/facts.h"

#include <jansson.h>

#include "output/owners.h"
#include "output/report/sections.h"
#include "output/trust.h"

static json_t *describe_trust(const View *view)
{
    json_t *list = json_array();
    g_autoptr(GArray) lines = trust_lines(view);
    for (guint i = 0; i < lines->len; i++) {
        const TrustLine *line = &g_array_index(lines, TrustLine, i);
        json_array_append_new(list, json_pack("{ss?ss}", "label", line->label, "text", line->text));
    }
    return list;
}

static json_t *describe_units(const Profile *profile)
{
    json_t *list = json_array();
    for (Metric metric = 0; metric < METRIC_COUNT; metric++)
        json_array_append_new(list, json_pack("s?", metric_unit(profile, metric)));
    return list;
}

static json_t *describe_functions(Report *report)
{
    const Profile *profile = report->view->profile;
    g_autofree bool *real = g_new0(bool, profile->functions.count);
    for (PositionId id = 1; id < profile->positions.count; id++)
        real[profile_position(profile, id)->function] = true;
    json_t *list = json_array();
    for (FunctionId id = 0; id < profile->functions.count; id++) {
        const char *name = report_name(report, id);
        json_array_append_new(list, json_pack("{sssb}", "name", name, "label", !real[id]));
    }
    return list;
}

static json_t *describe_owners(const View *view, const Rows *owners)
{
    json_t *list = json_array();
    for (uint32_t id = 1; id < owners->count; id++) {
        const Owner *owner = rows_at(owners, id);
        g_autofree char *name = owner_name(view, owner);
        json_array_append_new(list, json_pack("{sssbsf}", "name", name, "interrupt",
                                              owner->kind == OWNER_INTERRUPT, "weight",
                                              (double)owner->cost.weight));
    }
    return list;
}

/* What the page cannot work out from stacks: counted calls and sampled edges. */
static json_t *describe_calls(View *view)
{
    json_t *list = json_array();
    if (view->profile->arcs.count == 1 && view->profile->edges.count == 1)
        return list;
    g_autoptr(GArray) calls = totals_by_call(view);
    for (guint i = 0; i < calls->len; i++) {
        const CallTotal *call = &g_array_index(calls, CallTotal, i);
        if (view->walked.count && !call->calls)
            continue;
        json_t *cost = json_array();
        for (Metric metric = 0; metric < METRIC_COUNT && !view->walked.count; metric++)
            json_array_append_new(cost, json_real((double)cost_value(&call->cost, metric)));
        json_array_append_new(list, json_pack("{sIsIsfso}", "caller", (json_int_t)call->caller,
                                              "callee", (json_int_t)call->callee, "calls",
                                              (double)call->calls, "cost", cost));
    }
    return list;
}

static json_t *describe_listings(const GArray *listings)
{
    json_t *list = json_array();
    json_int_t first = 1;
    for (guint i = 0; i < listings->len; i++) {
        const Listing *listing = &g_array_index(listings, Listing, i);
        json_t *numbers = json_array(), *texts = json_array();
        for (guint row = 0; row < listing->rows->len; row++) {
            uint32_t line = g_array_index(listing->rows, LineTotal, row).place.line;
            g_autofree char *text = listing->file ? source_file_line(listing->file, line) : NULL;
            json_array_append_new(numbers, json_integer(line));
            json_array_append_new(texts, json_string(text ? text : ""));
        }
        json_array_append_new(list, json_pack("{sIssss?sIsoso}", "function",
                                              (json_int_t)listing->function, "path", listing->path,
                                              "remark", listing->remark, "first", first, "numbers",
                                              numbers, "texts", texts));
        first += listing->rows->len;
    }
    return list;
}

/* As the terminal shows them. */
static json_t *describe_counters(Report *report)
{
    g_autofree char *text = NULL;
    size_t size = 0;
    if (report->view->profile->counter_runs.count > 1 &&
        (report->out = open_memstream(&text, &size))) {
        report_counters(report);
        fclose(report->out);
    }
    return json_string(text ? g_strstrip(text) : "");
}

static json_t *describe_lack(bool (*require)(const View *, GError **), const View *view)
{
    g_autoptr(GError) error = NULL;
    return require(view, &error) ? json_null() : json_string(error->message);
}

char *html_facts(View *view, const char *title, const GArray *listings, const Packed *packed)
{
    const Facts *facts = &view->profile->facts;
    Report report = {.view = view, .options = &(ReportOptions){0}};
    json_auto_t *all =
        json_pack("{sssssbsfsfsi}", "title", title, "origin",
                  facts->origin ? facts->origin : "profile", "timed", facts->timed, "duration",
                  (double)facts->duration, "slice", (double)packed->slice, "metric", view->metric);
    json_object_set_new(all, "filtered", json_boolean(view->filtered));
    json_object_set_new(all, "noSamples", describe_lack(view_require_samples, view));
    json_object_set_new(all, "noStacks", describe_lack(view_require_stacks, view));
    json_object_set_new(all, "units", describe_units(view->profile));
    json_object_set_new(all, "trust", describe_trust(view));
    json_object_set_new(all, "counters", describe_counters(&report));
    json_object_set_new(all, "functions", describe_functions(&report));
    json_object_set_new(all, "owners", describe_owners(view, &packed->owners));
    json_object_set_new(all, "calls", describe_calls(view));
    json_object_set_new(all, "listings", describe_listings(listings));

    g_autofree char *text = json_dumps(all, JSON_COMPACT);
    g_auto(GStrv) pieces = g_strsplit(text, "<", 0);
    return g_strjoinv("\\u003c", pieces);
}
