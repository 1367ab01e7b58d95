/* A TCP server that sends the stream: a probe's RTT server, an emulator, or the device itself. */
#include <gio/gio.h>

#include "input/link/cable.h"

/* For a server that was started at the same moment. */
#define FIRST_TRIES 30

static const SourceOption options[] = {
    {"tcp", "HOST:PORT", "Read from a server, such as the RTT port of OpenOCD or J-Link", NULL},
    {"reconnect", "SECONDS", NULL, NULL},
    {0},
};

static Port *connect_port(Capture *capture, GError **error)
{
    return port_open_tcp(settings_text(capture->settings, "tcp"), error);
}

static void *open_tcp(Capture *capture, GError **error)
{
    if (!capture_require_elf(capture, error))
        return NULL;
    for (unsigned tries = 1;; tries++) {
        g_autoptr(GError) cause = NULL;
        Port *port = connect_port(capture, &cause);
        if (port)
            return cable_new((Cable){capture, settings_text(capture->settings, "tcp"), connect_port,
                                     port, .outage.patience = OUTAGE_SERVER_SECONDS},
                             ORIGIN_NETWORK, error);
        if (tries == FIRST_TRIES ||
            !g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_CONNECTION_REFUSED)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return NULL;
        }
        g_usleep(SOURCE_STEP_MS * 1000UL);
    }
}

const Source source_tcp = {options, open_tcp, cable_step, cable_finish, cable_free};
