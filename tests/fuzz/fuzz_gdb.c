/* A GDB server's replies, from the greeting to stacks and tasks. The entry stands in for port.c.
 *
 * The first byte picks the firmware and the options. Each line after it answers one request, and
 * its first character says how: see `answer`. */
#include "input/gdb/wire.h"
#include "input/link/port.h"
#include "input/source.h"

#define MOST_STEPS 24

extern const Source source_gdb;

struct Port {
    Cursor lines;
    const Image *image;
    Wire request;
    GString *replies;
};

static Port server;

/* Two bytes give a word that is likely to matter: an address of code or of RAM, or a flag. */
static void append_words(GString *payload, const uint8_t *line, size_t size)
{
    static const uint32_t bases[] = {0,          0x100,      0x20000000, 0x20000100,
                                     0x01000000, 0xFFFFFF00, 0x80000000, 0x40000};
    for (size_t i = 0; i + 1 < size; i += 2)
        wire_append_hex(payload, &(uint32_t){GUINT32_TO_LE(bases[line[i] % 8] + line[i + 1])}, 4);
}

/* No fuzzer would guess its way past the comparison of the code. */
static bool append_code(GString *payload, const char *request)
{
    char *comma;
    uint64_t address = g_ascii_strtoull(request + 1, &comma, 16);
    size_t size = request[0] == 'm' ? g_ascii_strtoull(comma + 1, NULL, 16) : 0;
    const uint8_t *code = size ? image_bytes(server.image, address, size) : NULL;
    if (code)
        wire_append_hex(payload, code, size);
    return code != NULL;
}

static void answer(const char *request)
{
    g_autoptr(GString) payload = g_string_new(NULL);
    if (!append_code(payload, request)) {
        if (!cursor_left(&server.lines))
            return;
        unsigned kind = cursor_byte(&server.lines);
        for (uint8_t byte;
             cursor_left(&server.lines) && (byte = cursor_byte(&server.lines)) != '\n';)
            g_string_append_c(payload, (char)byte);
        if (kind == '!') { /* bare bytes */
            g_string_append_len(server.replies, payload->str, (gssize)payload->len);
            return;
        }
        if (kind == '=') { /* words, over and over */
            g_autoptr(GString) line = g_steal_pointer(&payload);
            for (payload = g_string_new(NULL); line->len > 1 && payload->len < 1024;)
                append_words(payload, (uint8_t *)line->str, line->len);
        }
    }
    wire_append_packet(server.replies, payload->str);
}

bool port_write(Port *port, const void *bytes, size_t size)
{
    for (const uint8_t *at = bytes; size--; at++) {
        if (*at == 3)
            answer("?");
        else if (wire_take(&port->request, *at) == WIRE_PACKET &&
                 !g_str_equal(port->request.payload->str, "c") &&
                 !g_str_equal(port->request.payload->str, "vCont;c"))
            answer(port->request.payload->str);
    }
    return true;
}

/* Waiting would only slow the fuzzer, so a server with nothing to say hangs up instead. */
gssize port_read(Port *port, void *buffer, size_t size, int timeout_ms)
{
    size = MIN(size, port->replies->len);
    memcpy(buffer, port->replies->str, size);
    g_string_erase(port->replies, 0, (gssize)size);
    return size || !timeout_ms ? (gssize)size : PORT_CLOSED;
}

Port *port_open_tcp(const char *address, GError **error)
{
    (void)address, (void)error;
    return &server;
}

Port *port_open_serial(const char *device, unsigned baud, GError **error)
{
    (void)baud;
    return port_open_tcp(device, error);
}

Port *port_open_file(const char *path, GError **error)
{
    return port_open_tcp(path, error);
}

bool port_reset_board(Port *port, GError **error)
{
    (void)port, (void)error;
    return true;
}

void port_close(Port *port)
{
    (void)port;
}

static Modules *firmware(unsigned choice)
{
    static const char *const cpus[] = {"cortex-m3", "cortex-a7", "rv32", "xtensa"};
    static Modules *loaded[8];
    if (!loaded[choice]) {
        g_autofree char *path = g_strdup_printf(GDB_FIRMWARE "/%s-%s.elf", cpus[choice % 4],
                                                choice / 4 ? "NUTTX" : "FREERTOS");
        loaded[choice] = modules_open((char *[]){path, NULL}, NULL);
    }
    g_assert(loaded[choice]);
    return loaded[choice];
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Cursor lines = cursor_over(data, size);
    unsigned choice = cursor_byte(&lines);
    Modules *modules = firmware(choice % 8);
    g_autoptr(GString) request = g_string_new(NULL);
    g_autoptr(GString) replies = g_string_new(NULL);
    server = (Port){lines, modules_image(modules), {.payload = request}, replies};

    g_autoptr(GHashTable) settings = settings_new();
    settings_set(settings, "gdb", "fuzzer:1");
    settings_set(settings, "rate", "100000");
    if (choice & 8)
        settings_set(settings, "task", "0x20000100");
    g_autoptr(Profile) profile = profile_new();
    g_autoptr(Resolver) resolver = resolver_new(profile, modules);
    Capture capture = {settings, modules, profile, resolver, .sample_limit = UINT64_MAX};
    void *session = source_gdb.open(&capture, NULL);
    for (unsigned i = 0; session && i < MOST_STEPS; i++)
        if (source_gdb.step(session, NULL) != SOURCE_MORE)
            break;
    if (session)
        source_gdb.free(session);
    g_free(capture.trouble);
    return 0;
}
