/* One JSON object a sample, with raw addresses, for scripts. */
#include "base/progress.h"
#include "output/exporter.h"
#include "output/spool.h"

static void write_stack(Spool *spool, const Profile *profile, const char *key, StackId id)
{
    spool_text(spool, key);
    const char *separator = "";
    for (const Stack *stack = profile_stack(profile, id); stack->site;
         stack = profile_stack(profile, stack->parent)) {
        const Site *site = profile_site(profile, stack->site);
        if (site->kind == SITE_NAMED) {
            FunctionId function = profile_position(profile, site->position)->function;
            spool_json(spool, separator, profile_function(profile, function)->name);
        } else {
            spool_number(spool, separator, site->address);
        }
        separator = ",";
    }
    spool_text(spool, "]");
}

static void write_counters(Spool *spool, const Profile *profile, const Moment *sample)
{
    if (profile->total.cycles)
        spool_number(spool, ",\"cycles\":", sample->cycles);
    if (profile->total.instructions)
        spool_number(spool, ",\"instructions\":", sample->instructions);
    if (profile->facts.event_name)
        spool_number(spool, ",\"event\":", sample->event);
    if (sample->count > 1)
        spool_number(spool, ",\"count\":", sample->count);
}

static void write_sample(Spool *spool, const View *view, const Moment *sample, const char *task)
{
    const Profile *profile = view->profile;
    const Context *context = &profile_tally(profile, sample->context)->context;
    write_stack(spool, profile, "{\"stack\":[", context->stack);
    spool_text(spool, context_complete(context) ? ",\"complete\":true" : ",\"complete\":false");
    Cost cost = moment_cost(sample);
    spool_number(spool, ",\"weight\":", view_value(view, &cost));
    if (profile->facts.timed)
        spool_number(spool, ",\"time\":", sample->time);
    else
        spool_text(spool, ",\"time\":null");
    spool_number(spool, ",\"core\":", context->core);
    spool_text(spool, ",\"task\":");
    spool_text(spool, task);
    write_counters(spool, profile, sample);

    spool_text(spool, ",\"end\":\"");
    spool_text(spool, context_end_name(context));
    spool_text(spool, "\",\"interrupt\":");
    if (context->in_interrupt && context->interrupt != INTERRUPT_UNNUMBERED)
        spool_decimal(spool, context->interrupt);
    else
        spool_text(spool, context->in_interrupt ? "-1" : "null");
    if (context->interrupted)
        write_stack(spool, profile, ",\"interrupted\":[", context->interrupted);
    spool_text(spool, ",\"state\":\"");
    spool_text(spool, context_state_name(context));
    spool_text(spool, "\"}\n");
}

static bool write_jsonl(View *view, const ExportOptions *options, FILE *out, GError **error)
{
    (void)options;
    if (!view_require_samples(view, error))
        return false;
    Profile *profile = view->profile;
    g_auto(GStrv) tasks = g_new0(char *, profile->tasks.count + 1);
    for (TaskId id = 0; id < profile->tasks.count; id++)
        tasks[id] = json_quoted(id ? task_name(profile, id) : NULL);

    g_autoptr(Spool) spool = spool_new(out);
    g_auto(Progress) progress = progress_start_writing(out, view->total.count);
    TimelineReader reader = timeline_read(&profile->timeline);
    uint64_t done = 0;
    for (Moment sample; view_next_sample(view, &reader, &sample) && !ferror(out);) {
        TaskId task = profile_tally(profile, sample.context)->context.task;
        write_sample(spool, view, &sample, tasks[task]);
        progress_update(&progress, done += sample.count);
    }
    return true;
}

const Exporter exporter_jsonl = {"jsonl", .needs_timeline = true, .write = write_jsonl};
