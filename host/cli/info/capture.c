#include "cli/info/info.h"
#include "output/trust.h"

static json_t *describe_capture(View *view)
{
    Profile *profile = view->profile;
    const Facts *facts = &profile->facts;
    json_t *object =
        json_pack("{s:s, s:b, s:b, s:f, s:f, s:f}", "kind", "capture", "prepared",
                  !facts->unprepared, "truncated", facts->truncated, "rate", facts->rate,
                  "cpu_load", trust_cpu_load(view), "overhead", trust_overhead(view));
    put_text(object, "origin", facts->origin);
    put_identity(object, facts->identity);
    put_text(object, "unit", metric_unit(profile, METRIC_TIME));
    put_text(object, "event_name", facts->event_name);

    uint64_t calls = 0;
    for (uint32_t id = 1; id < profile->arcs.count; id++)
        calls += profile_arc(profile, id)->calls;
    const struct {
        const char *key;
        uint64_t count;
    } counts[] = {
        {"samples", view->total.count},
        {"lost", profile->lost},
        {"taken", MAX(facts->taken, profile->total.count + profile->lost)},
        {"complete", view->complete.count},
        {"damaged_packets", facts->damaged_packets},
        {"resets", facts->resets},
        {"duration", facts->duration},
        {"weight", view->total.weight},
        {"busy", view->busy.weight},
        {"masked", view->by_state[STATE_MASKED].weight},
        {"hidden", view->by_state[STATE_HIDDEN].weight},
        {"sleeping", view->by_state[STATE_SLEEPING].weight},
        {"waiting", view->by_state[STATE_WAITING].weight},
        {"own_time", facts->own_time},
        {"cycles", view->total.cycles},
        {"instructions", view->total.instructions},
        {"event", view->total.event},
        {"calls", calls},
        {"dropped_calls", facts->dropped_calls},
        {"marks", profile->marks},
        {"counter_runs", profile->counter_runs.count - 1},
        {"halts", facts->halts},
        {"halt_time", facts->halt_time},
        {"longest_halt", facts->longest_halt},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        put_count(object, counts[i].key, counts[i].count);

    json_t *tasks = json_array(), *warnings = json_array();
    for (TaskId id = 1; id < profile->tasks.count; id++)
        json_array_append_new(tasks, json_string(task_name(profile, id)));
    g_autoptr(GArray) lines = trust_lines(view);
    for (guint i = 0; i < lines->len; i++)
        if (!g_array_index(lines, TrustLine, i).label)
            json_array_append_new(warnings, json_string(g_array_index(lines, TrustLine, i).text));
    json_object_set_new(object, "tasks", tasks);
    json_object_set_new(object, "warnings", warnings);
    return object;
}

bool info_capture(const InfoRequest *request, FILE *out, GError **error)
{
    g_autoptr(Modules) modules = modules_open(request->shared->modules, error);
    g_autoptr(Profile) profile = profile_new();
    if (!modules ||
        !profile_load_mapped(profile, request->path, request->file, modules, LOAD_NAMELESS, error))
        return false;
    g_autoptr(View) view = view_new(profile, &request->shared->selection, error);
    if (!view)
        return false;
    if (request->json) {
        json_auto_t *object = describe_capture(view);
        print_json(object, out);
        return true;
    }
    trust_print(view, view_options_title(profile, request->path), out);
    if (profile->facts.identity)
        fprintf(out, "  %-13s %016" PRIx64 "\n", "Identity", profile->facts.identity);
    return true;
}
