/* speedscope's JSON: one sampled profile for each core, in time order. */
#include "base/progress.h"
#include "output/exporter.h"
#include "output/spool.h"
#include "output/words.h"

static void write_frames(Spool *spool, const Profile *profile)
{
    spool_text(spool, ",\n\"shared\":{\"frames\":[");
    for (FunctionId id = 1; id < profile->functions.count; id++) {
        const Function *function = profile_function(profile, id);
        spool_json(spool, id > 1 ? ",\n{\"name\":" : "\n{\"name\":", function->name);
        if (function->file)
            spool_json(spool, ",\"file\":", function->file);
        if (function->line)
            spool_number(spool, ",\"line\":", function->line);
        spool_text(spool, "}");
    }
    spool_text(spool, "]}");
}

static void write_core(Spool *spool, View *view, unsigned core, const char *name,
                       Progress *progress)
{
    spool_json(spool, "{\"type\":\"sampled\",\"name\":", name);
    spool_json(spool, ",\"unit\":", view_is_in_time(view) ? "nanoseconds" : "none");
    spool_text(spool, ",\"samples\":[");

    g_autoptr(GArray) weights = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    TimelineReader reader = timeline_read(&view->profile->timeline);
    for (Moment sample; view_next_sample(view, &reader, &sample);) {
        if (profile_tally(view->profile, sample.context)->context.core != core)
            continue;
        Frames frames = view_frames(view, sample.context);
        for (size_t i = 0; i < frames.count; i++)
            spool_number(spool, i ? "," : weights->len ? ",\n[" : "\n[", frames.at[i].function - 1);
        spool_text(spool, "]");
        Cost cost = moment_cost(&sample);
        uint64_t weight = view_value(view, &cost);
        g_array_append_val(weights, weight);
        progress_update(progress, progress->total - cursor_left(&reader.cursor));
    }

    uint64_t total = 0;
    spool_text(spool, "],\n\"weights\":[");
    for (guint i = 0; i < weights->len; i++) {
        spool_number(spool, i ? "," : "", g_array_index(weights, uint64_t, i));
        total += g_array_index(weights, uint64_t, i);
    }
    spool_number(spool, "],\"startValue\":0,\"endValue\":", total);
    spool_text(spool, "}");
}

static bool write_speedscope(View *view, const ExportOptions *options, FILE *out, GError **error)
{
    if (!view_require_samples(view, error))
        return false;
    bool sampled[UINT8_MAX + 1] = {false};
    for (size_t i = 0; i < view->context_count; i++)
        sampled[profile_tally(view->profile, view->contexts[i])->context.core] = true;

    g_autoptr(Spool) spool = spool_new(out);
    g_auto(Progress) progress = progress_start_writing(out, view->profile->timeline.bytes->len);
    spool_text(spool, "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\","
                      "\"exporter\":\"firmprof " FIRMPROF_VERSION "\"");
    spool_json(spool, ",\"name\":", options->title);
    write_frames(spool, view->profile);
    const char *separator = ",\n\"profiles\":[";
    for (unsigned core = 0; core < G_N_ELEMENTS(sampled); core++) {
        if (!sampled[core])
            continue;
        g_autofree char *name = g_strdup_printf("core %u", core);
        spool_text(spool, separator);
        write_core(spool, view, core, view->several_cores ? name : options->title, &progress);
        separator = ",\n";
    }
    spool_text(spool, "]}\n");
    return true;
}

const Exporter exporter_speedscope = {"speedscope", .needs_timeline = true,
                                      .write = write_speedscope};
