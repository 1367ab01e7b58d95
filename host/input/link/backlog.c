#include "input/link/backlog.h"

#include "input/stream/decoder.h"

/* A device whose link was dead notices its return within half a second. */
#define HOLD_US (3 * G_TIME_SPAN_SECOND / 2)
#define HOLD_BYTES 65536

struct Backlog {
    GByteArray *packets;
    int64_t began, first_packet;

    /* A trial decoding, without names. */
    Modules *modules;
    Profile *profile;
    Resolver *resolver;
    Decoder *decoder;
    bool failed;
};

Backlog *backlog_new(void)
{
    Backlog *backlog = g_new0(Backlog, 1);
    backlog->packets = g_byte_array_new();
    backlog->began = g_get_monotonic_time();
    backlog->modules = modules_new();
    backlog->profile = profile_new();
    backlog->resolver = resolver_new(backlog->profile, backlog->modules);
    backlog->decoder = decoder_new(backlog->profile, backlog->resolver, backlog->modules);
    return backlog;
}

void backlog_free(Backlog *backlog)
{
    if (!backlog)
        return;
    decoder_free(backlog->decoder);
    resolver_free(backlog->resolver);
    profile_free(backlog->profile);
    modules_free(backlog->modules);
    g_byte_array_unref(backlog->packets);
    g_free(backlog);
}

void backlog_add(Backlog *backlog, const Packet *packet)
{
    int64_t now = g_get_monotonic_time();
    if (!backlog->first_packet)
        backlog->first_packet = now;
    uint64_t lost_before = backlog->profile->lost_time;
    backlog->failed |= !decoder_packet(backlog->decoder, packet, NULL);

    /* A loss that is longer than we have been listening began before. */
    uint64_t listened = 1000 * (uint64_t)(now - backlog->began + G_TIME_SPAN_SECOND);
    if (backlog->profile->lost_time - lost_before > listened && !decoder_stopped(backlog->decoder))
        g_byte_array_set_size(backlog->packets, 0);
    g_byte_array_append(backlog->packets, packet->bytes, (guint)packet->size);
}

bool backlog_settled(const Backlog *backlog)
{
    return backlog->failed || backlog->packets->len > HOLD_BYTES ||
           decoder_stopped(backlog->decoder) ||
           (backlog->first_packet && g_get_monotonic_time() - backlog->first_packet > HOLD_US);
}

Cursor backlog_packets(const Backlog *backlog)
{
    return cursor_over(backlog->packets->data, backlog->packets->len);
}
