/* RTT, or the rings, through a running OpenOCD. The channel is polled from here with memory reads:
 * OpenOCD's own RTT server moves at most 1 KB a poll, and gives up at the first failed read. */
#include "input/link/openocd.h"
#include "input/link/cable.h"
#include "input/link/fetcher.h"

#define POLL_US 5000UL
#define QUIET_US (2 * G_TIME_SPAN_SECOND)

static const SourceOption options[] = {
    {"openocd", "[HOST:PORT]", "Read RTT or the flight recorder through OpenOCD's Tcl port (6666)",
     OPENOCD_ADDRESS},
    {"reconnect", "SECONDS", NULL, NULL},
    {0},
};

typedef struct {
    Capture *capture;
    Receiver *receiver;
    OpenOcd *openocd; /* NULL during an outage, as is the fetcher */
    Fetcher *fetcher;
    Outage outage;
    char *obstacle; /* why the last fetch found no stream */
    int64_t last_seen;
    bool seen;
} Session;

static void disconnect(Session *session)
{
    g_clear_pointer(&session->fetcher, fetcher_free);
    g_clear_pointer(&session->openocd, openocd_free);
}

static bool connect_server(Session *session, GError **error)
{
    const Image *image = modules_image(session->capture->modules);
    session->openocd = openocd_connect(settings_text(session->capture->settings, "openocd"), error);
    if (session->openocd)
        session->fetcher =
            fetcher_new(image, openocd_memory(session->openocd, image && image->big_endian),
                        session->receiver, error);
    return session->fetcher != NULL;
}

static void free_session(void *self)
{
    Session *session = self;
    disconnect(session);
    receiver_free(session->receiver);
    g_free(session->obstacle);
    g_free(session);
}

static void *open_session(Capture *capture, GError **error)
{
    Session *session = g_new(Session, 1);
    *session =
        (Session){capture, receiver_new(capture, ORIGIN_NETWORK),
                  .outage.patience = OUTAGE_SERVER_SECONDS, .last_seen = g_get_monotonic_time()};
    if (capture_require_elf(capture, error) && outage_configure(&session->outage, capture, error) &&
        connect_server(session, error))
        return session;
    free_session(session);
    return NULL;
}

static void note_result(Session *session, FetchResult result, const GError *cause)
{
    g_clear_pointer(&session->obstacle, g_free);
    if (result == FETCH_UNREADABLE) {
        session->obstacle =
            g_strdup_printf("%s; check the probe and the board's power", cause->message);
    } else if (result == FETCH_NOT_STARTED) {
        session->obstacle =
            g_strdup("the device's RAM has no RTT channel or ring where the ELF says; check that "
                     "this ELF was "
                     "flashed, that the target runs, and that it calls firmprof_start");
    } else {
        session->last_seen = g_get_monotonic_time();
        session->seen = true;
    }
    if (session->obstacle && g_get_monotonic_time() - session->last_seen > QUIET_US)
        capture_report(session->capture, session->obstacle);
}

static SourceStep step(void *self, GError **error)
{
    Session *session = self;
    if (!receiver_poll(session->receiver, error))
        return SOURCE_FAILED;
    if (!session->fetcher) {
        if (receiver_stopped(session->receiver) ||
            !outage_wait(&session->outage, session->capture, "OpenOCD"))
            return SOURCE_ENDED;
        if (connect_server(session, NULL))
            session->outage.since = 0;
        return SOURCE_MORE;
    }

    g_autoptr(GError) cause = NULL;
    FetchResult result = fetcher_fetch(session->fetcher, &cause);
    if (result == FETCH_FAILED) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return SOURCE_FAILED;
    }
    note_result(session, result, cause);
    if (!openocd_connected(session->openocd))
        disconnect(session);
    else if (result != FETCH_SOME)
        g_usleep(session->obstacle ? SOURCE_STEP_MS * 1000UL : POLL_US);
    return result == FETCH_FROZEN ? SOURCE_ENDED : SOURCE_MORE;
}

static bool finish(void *self, GError **error)
{
    Session *session = self;
    if (!session->seen && session->obstacle)
        return fail(error, "%s", session->obstacle);
    return receiver_finish(session->receiver, error);
}

const Source source_openocd = {options, open_session, step, finish, free_session};
