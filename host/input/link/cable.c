#include "input/link/cable.h"

bool outage_wait(Outage *outage, Capture *capture, const char *link)
{
    int64_t now = g_get_monotonic_time();
    if (!outage->since)
        outage->since = now;
    if ((double)(now - outage->since) >= outage->patience * G_USEC_PER_SEC)
        return false;
    g_autofree char *trouble = g_strdup_printf("%s has gone; waiting for it to come back", link);
    capture_report(capture, trouble);
    g_usleep(SOURCE_STEP_MS * 1000UL);
    return true;
}

bool outage_configure(Outage *outage, const Capture *capture, GError **error)
{
    return settings_number(capture->settings, "reconnect", 0, 1e9, &outage->patience, error);
}

Cable *cable_new(Cable cable, Origin origin, GError **error)
{
    if (!outage_configure(&cable.outage, cable.capture, error)) {
        port_close(cable.port);
        return NULL;
    }
    cable.receiver = receiver_new(cable.capture, origin);
    return g_memdup2(&cable, sizeof cable);
}

SourceStep cable_step(void *self, GError **error)
{
    Cable *cable = self;
    if (!cable->port) {
        if (!receiver_poll(cable->receiver, error))
            return SOURCE_FAILED;
        if (!outage_wait(&cable->outage, cable->capture, cable->name))
            return SOURCE_ENDED;
        cable->port = cable->connect(cable->capture, NULL);
        return SOURCE_MORE;
    }

    uint8_t buffer[65536];
    gssize size = port_read(cable->port, buffer, sizeof buffer, SOURCE_STEP_MS);
    if (size == PORT_CLOSED) {
        g_clear_pointer(&cable->port, port_close);
        return receiver_stopped(cable->receiver) ? SOURCE_ENDED : SOURCE_MORE;
    }
    cable->outage.since = 0;
    return receiver_take(cable->receiver, buffer, (size_t)size, error) &&
                   receiver_poll(cable->receiver, error)
               ? SOURCE_MORE
               : SOURCE_FAILED;
}

bool cable_finish(void *self, GError **error)
{
    const Cable *cable = self;
    if (receiver_finish(cable->receiver, error))
        return true;
    g_prefix_error(error, "%s: ", cable->name);
    return false;
}

void cable_free(void *self)
{
    Cable *cable = self;
    port_close(cable->port);
    receiver_free(cable->receiver);
    g_free(cable);
}
