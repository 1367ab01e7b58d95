/* The library's own samples, taken out of RAM through a GDB server in short halts. */
#include "input/gdb/compare.h"
#include "input/gdb/probe.h"
#include "input/link/fetcher.h"

#define PATIENCE_US (2 * G_TIME_SPAN_SECOND)

static const SourceOption options[] = {
    {"fetch", NULL, "With --gdb: read the library's ring, RTT channel or flight recorder instead",
     NULL},
    {"gdb", "[HOST:PORT|DEV]", NULL, ""},
    {"rate", "HZ", NULL, NULL},
    {0},
};

typedef struct {
    Capture *capture;
    Receiver *receiver;
    Probe *probe;
    Fetcher *fetcher;
    FetchResult result;
    GError *cause;
} Session;

static void free_session(void *self)
{
    Session *session = self;
    probe_free(session->probe);
    fetcher_free(session->fetcher);
    receiver_free(session->receiver);
    g_clear_error(&session->cause);
    g_free(session);
}

static void *open_session(Capture *capture, GError **error)
{
    Session *session = g_new(Session, 1);
    *session = (Session){capture, receiver_new(capture, ORIGIN_NETWORK), .result = FETCH_NOTHING};
    const Image *image = compare_require_image(capture, error);
    if (image && (session->probe = probe_open(capture, error))) {
        TargetMemory memory = remote_memory(session->probe->remotes->pdata[0], image->big_endian);
        session->fetcher = fetcher_new(image, memory, session->receiver, error);
    }
    if (session->fetcher)
        return session;
    free_session(session);
    return NULL;
}

static void look(void *self)
{
    Session *session = self;
    g_clear_error(&session->cause);
    session->result = fetcher_fetch(session->fetcher, &session->cause);
    if (session->result == FETCH_NOT_STARTED)
        fail(&session->cause,
             "the target's RAM has no ring yet; check that it calls firmprof_start");
}

static SourceStep step(void *self, GError **error)
{
    Session *session = self;
    const Pace *pace = &session->probe->pace;
    bool looked;
    SourceStep result = probe_step(session->probe, look, session, &looked, error);
    if (result != SOURCE_MORE)
        return result;
    if (session->result == FETCH_FAILED) {
        g_propagate_error(error, g_steal_pointer(&session->cause));
        return SOURCE_FAILED;
    }
    if (session->cause && pace->resumed - pace->began > PATIENCE_US)
        capture_report(session->capture, session->cause->message);
    else if (!receiver_poll(session->receiver, error))
        return SOURCE_FAILED;
    return session->result == FETCH_FROZEN ? SOURCE_ENDED : SOURCE_MORE;
}

static bool finish(void *self, GError **error)
{
    const Session *session = self;
    if (session->cause && !session->capture->profile->total.count)
        return fail(error, "%s", session->cause->message);
    return receiver_finish(session->receiver, error);
}

const Source source_gdb_fetch = {options, open_session, step, finish, free_session};
