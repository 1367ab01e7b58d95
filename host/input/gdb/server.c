#include "input/gdb/server.h"

#include <glob.h>

#define BAUD 115200
#define LARGEST_READ 4096
#define LONGEST_DESCRIPTION (1 << 20)
#define MOST_CORES 32
#define QUIET_MS 50
#define PYOCD_FEATURES "qXfer:features:read+;QStartNoAckMode+;qXfer:threads:read+;QNonStop+"

bool server_is_serial(const char *address)
{
    return strchr(address, '/') != NULL;
}

static Port *open_serial(const char *pattern, GError **error)
{
    glob_t found;
    Port *port = NULL;
    glob(pattern, strpbrk(pattern, "*?") ? 0 : GLOB_NOCHECK, NULL, &found);
    if (found.gl_pathc == 1)
        port = port_open_serial(found.gl_pathv[0], BAUD, error);
    else if (found.gl_pathc)
        fail(error, "there are several probes, such as %s and %s; name one", found.gl_pathv[0],
             found.gl_pathv[1]);
    else
        fail(error, "no probe matches %s; plug it in, or name its device or a server's HOST:PORT",
             pattern);
    globfree(&found);
    return port;
}

Port *server_open(const char *address, GError **error)
{
    if (!server_is_serial(address))
        return port_open_tcp(address, error);

    /* A Black Magic Probe keeps its last session, and then hears nothing but this detach. */
    Port *port = open_serial(address, error);
    char stale[1024];
    if (port && port_write(port, "\x04", 1))
        for (int i = 0; i < 8 && port_read(port, stale, sizeof stale, QUIET_MS) > 0; i++)
            port_write(port, "+", 1);
    return port;
}

static void scan_and_attach(Remote *remote)
{
    static const char *const scans[] = {"swd_scan", "swdp_scan", "jtag_scan"};
    g_autoptr(GString) output = g_string_new(NULL);
    remote_ask(remote, "!");
    for (size_t i = 0; i < G_N_ELEMENTS(scans) && !remote->detaches; i++)
        if (remote_monitor(remote, scans[i], output))
            remote->detaches = remote_ask_stop(remote, "vAttach;1");
    if (!remote->detaches)
        remote_fail(remote, "%s finds no target; check the board's power and the cable%s%s",
                    remote->address, output->len ? ". It says: " : "",
                    g_strstrip(g_strdelimit(output->str, "\r\n", ' ')));
}

/* QEMU shows each cluster of cores as a process, and starts with only the first attached. */
static void attach_clusters(Remote *remote)
{
    if (!*remote_ask(remote, "qqemu.sstepbits"))
        return;
    for (unsigned process = 2; process <= MOST_CORES; process++) {
        g_autofree char *request = g_strdup_printf("vAttach;%x", process);
        if (!remote_ask_stop(remote, request))
            return;
    }
}

void server_greet(Remote *remote, bool serial)
{
    g_autofree char *features =
        g_strdup(remote_ask(remote, "qSupported:multiprocess+;xmlRegisters=arm,riscv"));
    const char *size = strstr(features, "PacketSize=");
    if (size) {
        uint64_t bytes = g_ascii_strtoull(size + strlen("PacketSize="), NULL, 16) / 2;
        /* Some servers count the framing in. */
        remote->largest_read = (size_t)(CLAMP(bytes, 16, LARGEST_READ) - 4) & ~(size_t)3;
    }
    remote->is_pyocd = g_str_has_prefix(features, PYOCD_FEATURES);
    if (strstr(features, "QStartNoAckMode+") &&
        g_str_equal(remote_ask(remote, "QStartNoAckMode"), "OK"))
        remote->acknowledges = false;

    if (serial || !remote_ask_stop(remote, "?"))
        scan_and_attach(remote);
    else if (strstr(features, "multiprocess+"))
        attach_clusters(remote);
    remote->has_vcont = strstr(remote_ask(remote, "vCont?"), ";c") != NULL;
}

/* A server that knows the RTOS lists its tasks instead, by their addresses. */
static bool names_core(const char *id)
{
    const char *dot = strchr(id, '.');
    return *id && strlen(id) < sizeof((Remote){0}).thread &&
           !id[strspn(id, "0123456789abcdefABCDEFp.")] &&
           g_ascii_strtoull(dot ? dot + 1 : id, NULL, 16) <= MOST_CORES;
}

GPtrArray *server_cores(Remote *remote)
{
    GPtrArray *cores = g_ptr_array_new_with_free_func(g_free);
    bool sound = true;
    for (const char *reply = remote_ask(remote, "qfThreadInfo"); reply[0] == 'm' && sound;
         reply = remote_ask(remote, "qsThreadInfo")) {
        g_auto(GStrv) ids = g_strsplit(reply + 1, ",", MOST_CORES + 1);
        sound = ids[0] != NULL;
        for (char **id = ids; *id; id++) {
            sound &= names_core(*id) && cores->len < MOST_CORES;
            g_ptr_array_add(cores, g_strdup(*id));
        }
    }
    if (!sound || cores->len < 2) {
        g_ptr_array_set_size(cores, 0);
        g_ptr_array_add(cores, g_strdup(""));
    }
    return cores;
}

char *server_description(Remote *remote, const char *name)
{
    g_autoptr(GString) text = g_string_new(NULL);
    while (text->len < LONGEST_DESCRIPTION && !strpbrk(name, "$#}*")) {
        const char *reply = remote_ask(remote, "qXfer:features:read:%s:%zx,%zx", name, text->len,
                                       remote->largest_read);
        if (reply[0] != 'l' && (reply[0] != 'm' || !reply[1]))
            break;
        g_string_append(text, reply + 1);
        if (reply[0] == 'l')
            return g_strdup(text->str);
    }
    return NULL;
}
