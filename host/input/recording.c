#include "input/recording.h"

#include <signal.h>

#include "base/contents.h"

#define LONGEST_SECONDS 1e9

static volatile sig_atomic_t interrupted;

static void interrupt(int number)
{
    (void)number;
    interrupted = true;
}

bool recording_interrupted(void)
{
    return interrupted;
}

static void catch_signals(void)
{
    const struct sigaction end = {.sa_handler = interrupt, .sa_flags = SA_RESTART};
    struct sigaction hang_up;
    sigaction(SIGINT, &end, NULL);
    sigaction(SIGTERM, &end, NULL);
    if (!sigaction(SIGHUP, NULL, &hang_up) && hang_up.sa_handler != SIG_IGN) /* as under nohup */
        sigaction(SIGHUP, &end, NULL);
    /* A closed pipe and a full quota are then errors like any other. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
}

static bool check_plan(const RecordingPlan *plan, GError **error)
{
    if (!(plan->duration >= 0 && plan->duration <= LONGEST_SECONDS))
        return fail(error, "--duration takes a positive number of seconds");
    if (plan->samples < 0)
        return fail(error, "--samples takes a positive number");
    if (plan->append && !plan->output)
        return fail(error, "--append needs -o");
    bool overwrites = contents_same_file(plan->output, settings_text(plan->settings, "from"));
    for (char **module = plan->modules; module && *module; module++)
        overwrites |= contents_same_file(plan->output, *module);
    return !overwrites ||
           fail(error, "-o would overwrite the input %s; name another file", plan->output);
}

Recording *recording_open(const RecordingPlan *plan, GError **error)
{
    g_autoptr(Recording) recording = g_new0(Recording, 1);
    Capture *capture = &recording->capture;
    recording->plan = plan;
    recording->source = source_select(plan->settings, error);
    if (!recording->source || !check_plan(plan, error) ||
        !(capture->modules = modules_open(plan->modules, error)))
        return NULL;

    catch_signals();
    Profile *profile = capture->profile = profile_new();
    if (plan->output &&
        !(recording->writer = fprof_writer_open(profile, plan->output, plan->append, error)))
        return NULL;
    profile->facts.truncated = false;
    recording->earlier_samples = profile->total.count;
    recording->earlier_lost = profile->lost;

    capture->settings = plan->settings;
    capture->resolver = resolver_new(profile, capture->modules);
    capture->sample_limit =
        plan->samples ? profile->total.count + (uint64_t)plan->samples : UINT64_MAX;
    capture->duration_limit = plan->duration > 0
                                  ? profile->facts.duration + (uint64_t)(plan->duration * 1e9)
                                  : UINT64_MAX;
    recording->state = recording->source->open(capture, error);
    recording->began = g_get_monotonic_time();
    return recording->state ? g_steal_pointer(&recording) : NULL;
}

static bool limit_reached(const Recording *recording)
{
    const Capture *capture = &recording->capture;
    double seconds = (double)(g_get_monotonic_time() - recording->began) / G_USEC_PER_SEC;
    return capture->profile->total.count >= capture->sample_limit ||
           (!capture->replay && recording->plan->duration > 0 &&
            seconds >= recording->plan->duration);
}

void recording_watch(Recording *recording, MomentWatcher watcher, void *data)
{
    recording->watcher = watcher;
    recording->watcher_data = data;
    recording->capture.profile->keep_timeline = true;
}

static SourceStep step_source(Recording *recording)
{
    Timeline *timeline = &recording->capture.profile->timeline;
    size_t seen = timeline->bytes->len;
    uint64_t time = timeline->time;
    SourceStep step = recording->source->step(recording->state, &recording->failure);
    TimelineReader reader = {cursor_over(timeline->bytes->str + seen, timeline->bytes->len - seen),
                             time};
    for (Moment moment; recording->watcher && timeline_next(&reader, &moment);)
        recording->watcher(recording->watcher_data, &moment);
    if (!recording->writer)
        timeline_empty(timeline);
    return step;
}

bool recording_step(Recording *recording)
{
    if (interrupted || limit_reached(recording))
        return false;
    SourceStep step = step_source(recording);
    if (step != SOURCE_FAILED && recording->writer &&
        !fprof_writer_poll(recording->writer, &recording->failure)) {
        g_clear_pointer(&recording->writer, fprof_writer_free);
        return false;
    }
    return step == SOURCE_MORE;
}

bool recording_finish(Recording *recording, GError **error)
{
    GError *failure = g_steal_pointer(&recording->failure);
    if (!failure)
        recording->source->finish(recording->state, &failure);
    g_clear_pointer(&recording->state, recording->source->free);
    if (!failure) {
        resolver_warn(recording->capture.resolver);
        return !recording->writer || fprof_writer_finish(recording->writer, error);
    }

    /* Left unfinished, the writer keeps a recording that this one would have replaced. */
    uint64_t kept = recording->capture.profile->total.count - recording->earlier_samples;
    if (kept && recording->writer && fprof_writer_flush(recording->writer, NULL))
        warn_user("%s holds the %" G_GUINT64_FORMAT " samples so far", recording->plan->output,
                  kept);
    g_propagate_error(error, failure);
    return false;
}

void recording_free(Recording *recording)
{
    if (!recording)
        return;
    if (recording->state)
        recording->source->free(recording->state);
    fprof_writer_free(recording->writer);
    g_clear_pointer(&recording->capture.resolver, resolver_free);
    g_clear_pointer(&recording->capture.profile, profile_free);
    g_clear_pointer(&recording->capture.modules, modules_free);
    g_free(recording->capture.trouble);
    g_clear_error(&recording->failure);
    g_free(recording);
}
