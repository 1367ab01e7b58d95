#include "input/link/receiver.h"

#include "input/link/backlog.h"
#include "input/link/rings.h"
#include "input/link/scanner.h"
#include "input/stream/decoder.h"

#define QUIET_US (3 * G_TIME_SPAN_SECOND)

struct Receiver {
    Capture *capture;
    Origin origin;
    Scanner scanner;
    Backlog *backlog; /* at the start of a live recording */
    Decoder *decoder;
    uint64_t earlier_results, earlier_damage;
    uint64_t results; /* as of `progressed` */
    int64_t progressed;
};

/* Grows with anything that is worth recording. */
static uint64_t count_results(const Profile *profile)
{
    return profile->total.count + profile->arcs.count + profile->counter_runs.count;
}

bool receiver_full(const Receiver *receiver)
{
    const Capture *capture = receiver->capture;
    return capture->profile->total.count >= capture->sample_limit ||
           (receiver->origin == ORIGIN_FILE &&
            capture->profile->facts.duration >= capture->duration_limit);
}

static bool decode(Receiver *receiver, const Packet *packet, GError **error)
{
    return receiver_full(receiver) || decoder_packet(receiver->decoder, packet, error);
}

static bool release_backlog(Receiver *receiver, GError **error)
{
    Cursor held = backlog_packets(receiver->backlog);
    bool decoded = true;
    for (Packet packet; decoded && packet_next(&held, false, &packet);)
        decoded = decode(receiver, &packet, error);
    g_clear_pointer(&receiver->backlog, backlog_free);
    return decoded;
}

static bool take_packet(void *data, const Packet *packet, GError **error)
{
    Receiver *receiver = data;
    if (!receiver->backlog)
        return decode(receiver, packet, error);
    backlog_add(receiver->backlog, packet);
    return !backlog_settled(receiver->backlog) || release_backlog(receiver, error);
}

static void take_log(void *data, const char *line)
{
    const Capture *capture = ((Receiver *)data)->capture;
    if (capture->show_log)
        capture->show_log(capture->data, line);
}

Receiver *receiver_new(Capture *capture, Origin origin)
{
    Profile *profile = capture->profile;
    Receiver *receiver = g_new(Receiver, 1);
    *receiver = (Receiver){
        .capture = capture,
        .origin = origin,
        .scanner = {take_packet, capture->replay ? NULL : take_log, .data = receiver},
        .backlog = origin == ORIGIN_FILE ? NULL : backlog_new(),
        .decoder = decoder_new(profile, capture->resolver, capture->modules),
        .earlier_results = count_results(profile),
        .earlier_damage = profile->facts.damaged_packets,
        .results = count_results(profile),
        .progressed = g_get_monotonic_time(),
    };
    scanner_init(&receiver->scanner);
    decoder_limit(receiver->decoder, capture->sample_limit);
    profile->facts.origin = profile_string(profile, "device stream");
    return receiver;
}

void receiver_free(Receiver *receiver)
{
    if (!receiver)
        return;
    scanner_clear(&receiver->scanner);
    backlog_free(receiver->backlog);
    decoder_free(receiver->decoder);
    g_free(receiver);
}

bool receiver_take(Receiver *receiver, const uint8_t *bytes, size_t size, GError **error)
{
    return scanner_take(&receiver->scanner, bytes, size, true, error);
}

bool receiver_take_ram(Receiver *receiver, const uint8_t *bytes, size_t size, GError **error)
{
    g_autoptr(GArray) rings = rings_find(bytes, size, 0);
    if (!rings->len)
        return fail(error, "this memory holds no ring of firmprof's; dump the RAM that holds "
                           "firmprof_cores, after firmprof_start has run");
    g_autoptr(GByteArray) packets = g_byte_array_new();
    rings_read_image(rings, bytes, packets);
    return receiver_take(receiver, packets->data, packets->len, error);
}

static const char *why_no_packets(const Receiver *receiver)
{
    const Scanner *scanner = &receiver->scanner;
    bool serial = receiver->origin == ORIGIN_SERIAL;
    if (!scanner->bytes)
        return serial
                   ? "no bytes have arrived; check the port and the wiring, and that the firmware "
                     "calls firmprof_start and firmprof_poll and that its timer fires"
                   : "no bytes have arrived; check the port or RTT channel, and that the firmware "
                     "calls firmprof_start, that its timer fires and that it drains the ring";
    if (scanner->marks)
        return "lines of firmprof's arrive, but none is intact; the writer must send each line "
               "whole, and nothing may cut, wrap or mix them";
    if (scanner->text > scanner->noise + scanner->line->len)
        return "there is log text, but no packets; check that the firmware calls firmprof_start "
               "and "
               "firmprof_poll, with FIRMPROF_TRANSPORT_TEXT and a writer for this console";
    return serial
               ? "bytes arrive, but neither packets nor text, so the baud rate is probably "
                 "wrong; give the firmware's with --baud"
               : "there are bytes, but neither packets nor text; check that they are firmprof's, "
                 "and the baud rate of any serial line on their way";
}

static const char *why_quiet(const Receiver *receiver)
{
    if (!receiver->scanner.packets)
        return why_no_packets(receiver);
    if (decoder_stopped(receiver->decoder))
        return "the firmware has called firmprof_stop; waiting for another run";
    if (receiver->results == receiver->earlier_results)
        return "packets have arrived, but no samples; the timer's interrupt is probably not firing";
    return "the samples have stopped coming; the device may be halted, hung or masking interrupts";
}

bool receiver_poll(Receiver *receiver, GError **error)
{
    if (receiver->backlog && backlog_settled(receiver->backlog) &&
        !release_backlog(receiver, error))
        return false;
    int64_t now = g_get_monotonic_time();
    uint64_t results = count_results(receiver->capture->profile);
    if (results != receiver->results || (receiver->backlog && receiver->scanner.packets)) {
        receiver->results = results;
        receiver->progressed = now;
    }
    capture_report(receiver->capture,
                   now - receiver->progressed > QUIET_US ? why_quiet(receiver) : NULL);
    return true;
}

bool receiver_stopped(const Receiver *receiver)
{
    return receiver_full(receiver) || decoder_stopped(receiver->decoder);
}

bool receiver_finish(Receiver *receiver, GError **error)
{
    Profile *profile = receiver->capture->profile;
    Scanner *scanner = &receiver->scanner;
    if (!scanner_take(scanner, NULL, 0, false, error) ||
        (receiver->backlog && !release_backlog(receiver, error)))
        return false;
    if (!scanner->packets)
        return fail(error, "%s", why_no_packets(receiver));

    if (receiver->capture->replay && !receiver_full(receiver))
        profile->facts.truncated |= scanner->cut;
    uint64_t damaged = profile->facts.damaged_packets - receiver->earlier_damage;
    if (damaged >= 5 && damaged * 10 > scanner->packets)
        profile_add_note(
            profile,
            scanner->marks
                ? "The link damages many lines: log output may cut into them, or another program "
                  "reads the same port."
                : "The link damages many packets: if it turns LF into CRLF or carries a log, use "
                  "FIRMPROF_TRANSPORT_TEXT; and let no other program read the port.");
    if (!decoder_finish(receiver->decoder, error))
        return false;
    return !profile->total.count || count_results(profile) > receiver->earlier_results ||
           fail(error, "packets arrived, but no samples; check that the timer's interrupt fires");
}
