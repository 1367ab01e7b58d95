/* Any firmware, halted at random moments through a debug probe's GDB server. */
#include "input/gdb/compare.h"
#include "input/gdb/sampler.h"

#define PATIENCE_US (2 * G_TIME_SPAN_SECOND)

static const SourceOption options[] = {
    {"gdb", "[HOST:PORT|DEV]",
     "Halt and sample any firmware through a GDB server, or the Black Magic Probe that is plugged "
     "in",
     ""},
    {"rate", "HZ", "With --gdb: halts a second (100, or fewer if they are slow)", NULL},
    {"task", "NAME|ADDRESS", "With --gdb: sample this task, whether it runs or waits", NULL},
    {0},
};

typedef struct {
    Capture *capture;
    Sampler *sampler;
    Probe *probe;
    uint64_t earlier_samples;
} Session;

static void free_session(void *self)
{
    Session *session = self;
    probe_free(session->probe);
    sampler_free(session->sampler);
    g_free(session);
}

static void *open_session(Capture *capture, GError **error)
{
    Session *session = g_new(Session, 1);
    *session = (Session){capture, .earlier_samples = capture->profile->total.count};
    capture->profile->facts.origin = profile_string(capture->profile, "debug probe");
    if (compare_require_image(capture, error) && (session->sampler = sampler_new(capture, error)) &&
        (session->probe = probe_open(capture, error)))
        return session;
    free_session(session);
    return NULL;
}

static void look(void *self)
{
    Session *session = self;
    sampler_look(session->sampler, session->probe);
}

static bool require_samples(void *self, GError **error)
{
    const Session *session = self;
    const char *obstacle = sampler_obstacle(session->sampler);
    return session->capture->profile->total.count > session->earlier_samples ||
           fail(error, "%s", obstacle ? obstacle : "the recording ended before the first sample");
}

static SourceStep step(void *self, GError **error)
{
    Session *session = self;
    const Pace *pace = &session->probe->pace;
    bool looked;
    SourceStep result = probe_step(session->probe, look, session, &looked, error);
    if (!looked)
        return result;
    sampler_record(session->sampler, pace_moment(pace));
    session->capture->profile->facts.rate = pace_rate(pace);
    if (pace->resumed - pace->began < PATIENCE_US)
        return result;
    if (!require_samples(session, error))
        return SOURCE_FAILED;
    capture_report(session->capture, sampler_obstacle(session->sampler));
    return result;
}

const Source source_gdb = {options, open_session, step, require_samples, free_session};
