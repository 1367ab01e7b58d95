#include "input/gdb/remote.h"

#include <inttypes.h>

#define PATIENCE_US (3 * G_TIME_SPAN_SECOND)
#define MONITOR_PATIENCE_US (8 * G_TIME_SPAN_SECOND)
#define INTERRUPT_AGAIN_US (G_TIME_SPAN_SECOND / 10)
#define FAREWELL_US 30000
#define MOST_RESENDS 8
#define LONGEST_OUTPUT 4096

Remote *remote_new(Port *port, const char *address)
{
    Remote remote = {port,
                     g_strdup(address),
                     .acknowledges = true,
                     .largest_read = 128,
                     .wire.payload = g_string_new(NULL),
                     .output = g_string_new("+"),
                     .last_packet = g_string_new(NULL)};
    return g_memdup2(&remote, sizeof remote);
}

void remote_fail(Remote *remote, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (!remote->failure)
        remote->failure = g_error_new_valist(FIRMPROF_ERROR, 0, format, arguments);
    va_end(arguments);
}

static void fail_closed(Remote *remote)
{
    remote_fail(remote,
                "the connection to %s was closed; check that the server still runs, and that no "
                "debugger is connected to it",
                remote->address);
}

static void flush(Remote *remote)
{
    if (remote->output->len && !port_write(remote->port, remote->output->str, remote->output->len))
        fail_closed(remote);
    g_string_truncate(remote->output, 0);
}

/* An acknowledgement that is due goes in the same write. */
static void send_packet(Remote *remote, const char *payload)
{
    wire_append_packet(g_string_truncate(remote->last_packet, 0), payload);
    g_string_append(remote->output, remote->last_packet->str);
    flush(remote);
}

static bool fill(Remote *remote, int64_t deadline)
{
    flush(remote);
    gssize size = 0;
    for (int64_t left = 1; !size && left > 0 && !remote->failure;) {
        left = MAX(deadline - g_get_monotonic_time(), 0);
        size = port_read(remote->port, remote->input, sizeof remote->input,
                         (int)((left + 999) / 1000));
    }
    if (size == PORT_CLOSED)
        fail_closed(remote);
    remote->input_at = 0;
    remote->input_size = (size_t)MAX(size, 0);
    return size > 0;
}

/* The next packet, or NULL at the deadline. What has come already is read even after it. */
static const char *receive(Remote *remote, int64_t deadline)
{
    for (unsigned resends = 0, late = 0; !remote->failure;) {
        if (remote->input_at == remote->input_size &&
            ((g_get_monotonic_time() > deadline && late++) || !fill(remote, deadline)))
            break;
        WireEvent event = wire_take(&remote->wire, remote->input[remote->input_at++]);
        if (event == WIRE_PACKET) {
            g_string_append(remote->output, remote->acknowledges ? "+" : "");
            return remote->wire.payload->str;
        }
        if (event == WIRE_MORE || (event == WIRE_RESEND && !remote->acknowledges))
            continue;
        if (!remote->acknowledges || resends++ == MOST_RESENDS)
            remote_fail(remote, "the packets from %s are damaged; check that it is a GDB server",
                        remote->address);
        else
            g_string_append(remote->output, event == WIRE_RESEND ? remote->last_packet->str : "-");
    }
    return NULL;
}

static bool is_output(const char *packet)
{
    return packet[0] == 'O' && packet[1] != 'K';
}

static bool is_status(const char *packet, const char *letters)
{
    return packet[0] && strchr(letters, packet[0]) && g_ascii_isxdigit(packet[1]);
}

static void note_stop(Remote *remote, const char *packet)
{
    const char *thread = strstr(packet, "thread:");
    thread = thread ? thread + strlen("thread:") : "";
    size_t length = strspn(thread, "0123456789abcdefABCDEFp.");
    g_strlcpy(remote->thread, thread, MIN(length + 1, sizeof remote->thread));
    remote->running = false;
}

static const char *exchange(Remote *remote, const char *request, bool wants_stop, GString *output)
{
    if (!remote->failure)
        send_packet(remote, request);
    int64_t deadline = g_get_monotonic_time() + (output ? MONITOR_PATIENCE_US : PATIENCE_US);
    const char *reply;
    /* QEMU announces a stop as it is connected to, and an interrupt may be answered twice. */
    while ((reply = receive(remote, deadline)) &&
           (is_output(reply) || (!wants_stop && is_status(reply, "ST")))) {
        char text[256];
        if (output && output->len < LONGEST_OUTPUT && is_output(reply))
            g_string_append_len(output, text,
                                (gssize)wire_decode_hex(reply + 1, text, sizeof text));
        if (g_get_monotonic_time() > deadline) {
            reply = NULL;
            break;
        }
    }
    if (!reply)
        remote_fail(remote,
                    "%s does not answer; check that it is the server's GDB port, and that no "
                    "debugger is connected to it",
                    remote->address);
    return reply ? reply : "";
}

const char *remote_ask(Remote *remote, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *request = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const char *reply = exchange(remote, request, false, NULL);
    /* Data has an even length, so Enn is none. Some servers send one digit, or text. */
    return reply[0] == 'E' && (strlen(reply) % 2 || reply[1] == '.') ? "" : reply;
}

bool remote_ask_stop(Remote *remote, const char *request)
{
    const char *reply = exchange(remote, request, true, NULL);
    if (is_status(reply, "ST"))
        note_stop(remote, reply);
    return is_status(reply, "ST");
}

bool remote_monitor(Remote *remote, const char *command, GString *output)
{
    g_autoptr(GString) request = g_string_new("qRcmd,");
    wire_append_hex(request, command, strlen(command));
    return g_str_equal(exchange(remote, request->str, false, output), "OK");
}

/* Semihosting, which some servers pass on to the debugger. Console output is dropped; no file of
 * this machine's is ever touched. */
static void refuse_file_call(Remote *remote, const char *call, bool halting)
{
    bool console =
        g_str_has_prefix(call, "Fwrite,") && strtoul(strchr(call, ',') + 1, NULL, 16) < 3;
    uint64_t size = g_ascii_strtoull(console ? strrchr(call, ',') + 1 : "", NULL, 16);
    g_autofree char *result = console ? g_strdup_printf("F%" PRIx64 ",0", size) : g_strdup("F-1,d");
    g_autofree char *reply = g_strconcat(result, halting ? ",C" : "", NULL);
    send_packet(remote, reply);
}

static bool await_stop(Remote *remote, int64_t deadline)
{
    for (const char *packet; (packet = receive(remote, deadline));) {
        if (is_status(packet, "ST")) {
            note_stop(remote, packet);
            return true;
        }
        if (is_status(packet, "WX")) {
            remote->exited = packet[0] == 'W';
            remote_fail(remote, "%s has lost the target; check its power and the probe's cable",
                        remote->address);
        } else if (packet[0] == 'F') {
            refuse_file_call(remote, packet, !remote->running);
        }
        if (g_get_monotonic_time() > deadline + FAREWELL_US)
            break;
    }
    return false;
}

void remote_interrupt(Remote *remote)
{
    if (remote->failure)
        return;
    g_string_append_c(remote->output, '\x03');
    flush(remote);
    remote->running = false;
}

/* pyOCD drops an interrupt that comes before it has resumed. No other server may be asked twice:
 * OpenOCD would keep the spare one, and halt again just after the next resume. */
void remote_await_halt(Remote *remote)
{
    int64_t deadline = g_get_monotonic_time() + PATIENCE_US;
    while (!remote->failure && !await_stop(remote, g_get_monotonic_time() + INTERRUPT_AGAIN_US)) {
        if (g_get_monotonic_time() > deadline)
            remote_fail(remote,
                        "the target behind %s does not halt; it may be in reset, or in a deep "
                        "sleep that turns debugging off",
                        remote->address);
        if (remote->is_pyocd)
            remote_interrupt(remote);
    }
}

void remote_listen(Remote *remote)
{
    if (remote->running)
        await_stop(remote, g_get_monotonic_time());
}

static void send_continue(Remote *remote)
{
    send_packet(remote, remote->has_vcont ? "vCont;c" : "c");
    remote->running = true;
}

void remote_resume(Remote *remote)
{
    if (!remote->failure && !remote->running)
        send_continue(remote);
}

/* Detaching is no general way to leave: OpenOCD then keeps the target halted. pyOCD misses the end
 * of a connection while the target runs, and may serve no other, unless it is in non-stop mode. */
static void leave(Remote *remote)
{
    bool sound = !remote->failure;
    g_clear_error(&remote->failure);
    if ((remote->detaches || remote->is_pyocd) && sound) {
        if (remote->running) {
            remote_interrupt(remote);
            remote_await_halt(remote);
        }
        if (remote->is_pyocd)
            remote_ask(remote, "QNonStop:1");
        if (g_str_equal(remote_ask(remote, remote->is_pyocd ? "vCont;c" : "D"), "OK"))
            remote->running = true;
    }
    if (!remote->running)
        send_continue(remote);
    /* Closing with unread bytes would reset the connection, and could lose that last packet. */
    int64_t deadline = g_get_monotonic_time() + FAREWELL_US;
    if (await_stop(remote, deadline))
        send_continue(remote);
    flush(remote);
}

void remote_free(Remote *remote)
{
    if (!remote)
        return;
    if (!remote->exited)
        leave(remote);
    port_close(remote->port);
    g_free(remote->address);
    g_clear_error(&remote->failure);
    g_string_free(remote->wire.payload, TRUE);
    g_string_free(remote->output, TRUE);
    g_string_free(remote->last_packet, TRUE);
    g_free(remote);
}

void remote_select(Remote *remote, const char *thread)
{
    if (!*thread || g_str_equal(remote->thread, thread))
        return;
    if (!g_str_equal(remote_ask(remote, "Hg%s", thread), "OK"))
        remote_fail(remote, "%s cannot select its core %s", remote->address, thread);
    g_strlcpy(remote->thread, thread, sizeof remote->thread);
}

bool remote_read(Remote *remote, uint32_t address, uint8_t *bytes, size_t size)
{
    for (size_t done = 0, count; done < size; done += count) {
        size_t wanted = MIN(size - done, remote->largest_read);
        const char *reply = remote_ask(remote, "m%x,%zx", address + (uint32_t)done, wanted);
        if (!(count = wire_decode_hex(reply, bytes + done, wanted)))
            return false;
    }
    return true;
}

static bool read_memory(void *remote, uint32_t address, uint8_t *bytes, size_t size, GError **error)
{
    return remote_read(remote, address, bytes, size) ||
           fail(error, "the probe cannot read memory at 0x%08x", address);
}

static bool write_little(void *remote, uint32_t address, uint32_t value, GError **error)
{
    return g_str_equal(remote_ask(remote, "M%x,4:%08x", address, GUINT32_SWAP_LE_BE(value)),
                       "OK") ||
           fail(error, "the probe cannot write memory at 0x%08x", address);
}

static bool write_big(void *remote, uint32_t address, uint32_t value, GError **error)
{
    return write_little(remote, address, GUINT32_SWAP_LE_BE(value), error);
}

TargetMemory remote_memory(Remote *remote, bool big_endian)
{
    return (TargetMemory){read_memory, big_endian ? write_big : write_little, remote};
}
