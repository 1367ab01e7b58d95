#include "input/link/openocd.h"

#include "input/link/port.h"

#define TERMINATOR '\x1A'
#define PATIENCE_SECONDS 5
#define LONGEST_REPLY (16 << 20)
#define WORDS_A_READ 1024

struct OpenOcd {
    Port *port; /* NULL once the server has left */
    char *address;
    bool big_endian;
};

static bool exchange(Port *port, const char *request, GString *reply)
{
    if (!port_write(port, request, strlen(request)))
        return false;
    int64_t deadline = g_get_monotonic_time() + PATIENCE_SECONDS * G_TIME_SPAN_SECOND;
    while (g_get_monotonic_time() < deadline && reply->len < LONGEST_REPLY) {
        char buffer[16384];
        gssize size = port_read(port, buffer, sizeof buffer, 100);
        if (size == PORT_CLOSED)
            return false;
        g_string_append_len(reply, buffer, size);
        if (size && buffer[size - 1] == TERMINATOR) {
            g_string_truncate(reply, reply->len - 1);
            return true;
        }
    }
    return false;
}

char *openocd_run(OpenOcd *openocd, GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *script = g_strdup_vprintf(format, arguments);
    va_end(arguments);

    /* The protocol itself does not tell a result from an error. */
    g_autofree char *request = g_strdup_printf(
        "format {%%d %%s} [catch {%s} firmprof_result] $firmprof_result%c", script, TERMINATOR);
    g_autoptr(GString) reply = g_string_new(NULL);
    char *result = NULL;
    long status = 0;
    if (openocd->port && exchange(openocd->port, request, reply))
        status = strtol(reply->str, &result, 10);
    if (!result || result == reply->str || *result != ' ') {
        g_clear_pointer(&openocd->port, port_close);
        fail(error, "OpenOCD does not answer at %s; it needs its Tcl port there, usually 6666",
             openocd->address);
        return NULL;
    }
    g_strstrip(result);
    if (!status)
        return g_strdup(result);
    fail(error, "OpenOCD cannot run '%s'%s%s", script, *result ? ": " : "", result);
    return NULL;
}

OpenOcd *openocd_connect(const char *address, GError **error)
{
    g_autoptr(OpenOcd) openocd = g_new0(OpenOcd, 1);
    openocd->address = g_strdup(address);
    openocd->port = port_open_tcp(address, error);
    g_autofree char *found =
        openocd->port ? openocd_run(openocd, error,
                                    "concat [llength [target names]] [info commands read_memory]")
                      : NULL;
    if (!found)
        return NULL;
    if (found[0] == '0')
        fail(error, "OpenOCD has no target; start it with your board's configuration");
    else if (!strstr(found, "read_memory"))
        fail(error, "this OpenOCD has no read_memory command; version 0.12 or later is needed");
    else
        return g_steal_pointer(&openocd);
    return NULL;
}

void openocd_free(OpenOcd *openocd)
{
    if (!openocd)
        return;
    port_close(openocd->port);
    g_free(openocd->address);
    g_free(openocd);
}

bool openocd_connected(const OpenOcd *openocd)
{
    return openocd->port != NULL;
}

static bool read_words(OpenOcd *openocd, uint32_t address, uint8_t *bytes, size_t count,
                       GError **error)
{
    g_autofree char *list = openocd_run(openocd, error, "read_memory 0x%x 32 %zu", address, count);
    char *at = list;
    for (size_t i = 0; list && i < count; i++) {
        char *start = at;
        uint32_t word = (uint32_t)g_ascii_strtoull(start, &at, 0);
        if (at == start)
            return fail(error, "OpenOCD gave %zu words at 0x%x, not %zu", i, address, count);
        word = openocd->big_endian ? GUINT32_TO_BE(word) : GUINT32_TO_LE(word);
        memcpy(bytes + 4 * i, &word, sizeof word);
    }
    return list != NULL;
}

static bool read_memory(void *probe, uint32_t address, uint8_t *bytes, size_t size, GError **error)
{
    for (size_t done = 0; done < size; done += 4 * WORDS_A_READ)
        if (!read_words(probe, address + (uint32_t)done, bytes + done,
                        MIN((size - done) / 4, WORDS_A_READ), error))
            return false;
    return true;
}

static bool write_word(void *probe, uint32_t address, uint32_t value, GError **error)
{
    g_autofree char *done = openocd_run(probe, error, "write_memory 0x%x 32 0x%x", address, value);
    return done != NULL;
}

TargetMemory openocd_memory(OpenOcd *openocd, bool big_endian)
{
    openocd->big_endian = big_endian;
    return (TargetMemory){read_memory, write_word, openocd};
}
