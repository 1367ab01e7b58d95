#include "input/link/port.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <gio/gnetworking.h>
#include <libserialport.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#define PATIENCE_SECONDS 3
#define RESET_PULSE_US 100000

struct Port {
    int descriptor;
    struct sp_port *serial; /* these two own the descriptor, if set */
    GSocketConnection *network;
};

static Port *port_new(int descriptor)
{
    return g_memdup2(&(Port){.descriptor = descriptor}, sizeof(Port));
}

void port_close(Port *port)
{
    if (!port)
        return;
    if (port->serial) {
        sp_close(port->serial);
        sp_free_port(port->serial);
    } else if (port->network) {
        g_object_unref(port->network);
    } else if (port->descriptor > STDIN_FILENO) {
        close(port->descriptor);
    }
    g_free(port);
}

static Port *refuse_serial(const char *device, GError **error)
{
    int cause = errno;
    g_autoptr(GString) remedy = g_string_new(NULL);
    struct sp_port **present;
    if (cause == EACCES) {
        g_string_assign(remedy, "; join the group that owns it, often dialout, and log in again");
    } else if (cause == EBUSY) {
        g_string_assign(remedy, "; close the program that uses it");
    } else if (cause == ENOTTY) {
        g_string_assign(remedy, "; it is no serial port, and --from reads files");
    } else if (cause == ENOENT && sp_list_ports(&present) == SP_OK) {
        for (struct sp_port **port = present; *port; port++)
            g_string_append_printf(remedy, "%s %s", port == present ? "; there are:" : "",
                                   sp_get_port_name(*port));
        sp_free_port_list(present);
    }
    fail(error, "cannot open %s: %s%s", device, g_strerror(cause),
         remedy->len || cause != ENOENT ? remedy->str : "; is the board plugged in?");
    return NULL;
}

static bool configure(struct sp_port *serial, unsigned baud)
{
    return sp_set_baudrate(serial, (int)baud) == SP_OK && sp_set_bits(serial, 8) == SP_OK &&
           sp_set_parity(serial, SP_PARITY_NONE) == SP_OK && sp_set_stopbits(serial, 1) == SP_OK &&
           sp_set_flowcontrol(serial, SP_FLOWCONTROL_NONE) == SP_OK;
}

Port *port_open_serial(const char *device, unsigned baud, GError **error)
{
    g_autofree char *path = realpath(device, NULL);
    if (!path)
        return refuse_serial(device, error);

    /* libserialport knows only hardware, so an emulator's pseudo-terminal is opened here. */
    g_autoptr(Port) port = port_new(-1);
    if (sp_get_port_by_name(path, &port->serial) != SP_OK) {
        port->serial = NULL;
        port->descriptor = open(path, O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    } else if (sp_open(port->serial, SP_MODE_READ_WRITE) == SP_OK) {
        sp_get_port_handle(port->serial, &port->descriptor);
    }
    struct termios modes;
    if (port->descriptor < 0 || tcgetattr(port->descriptor, &modes))
        return refuse_serial(device, error);

    /* HUPCL drops DTR and RTS on close, and the next open would then reset many boards. */
    cfmakeraw(&modes);
    modes.c_cflag &= ~(tcflag_t)HUPCL;
    if (!port->serial)
        cfsetspeed(&modes, baud);
    if (tcsetattr(port->descriptor, TCSANOW, &modes))
        return refuse_serial(device, error);
    if (port->serial && !configure(port->serial, baud)) {
        fail(error, "%s cannot be set to %u baud; choose another --baud", device, baud);
        return NULL;
    }
    return g_steal_pointer(&port);
}

/* RTS alone resets an ESP32 board, and the rise of DTR an Arduino; both stay raised at the end. */
bool port_reset_board(Port *port, GError **error)
{
    struct sp_port *serial = port->serial;
    if (!serial || sp_set_dtr(serial, SP_DTR_OFF) != SP_OK ||
        sp_set_rts(serial, SP_RTS_ON) != SP_OK)
        return fail(error, "this port has no DTR and RTS lines; reset the board by hand");
    g_usleep(RESET_PULSE_US);
    sp_set_rts(serial, SP_RTS_OFF);
    g_usleep(RESET_PULSE_US);
    sp_set_dtr(serial, SP_DTR_ON);
    sp_set_rts(serial, SP_RTS_ON);
    return true;
}

Port *port_open_tcp(const char *address, GError **error)
{
    const char *prefix = address[0] == ':' ? "localhost" : strchr(address, ':') ? "" : "localhost:";
    g_autofree char *full = g_strconcat(prefix, address, NULL);
    g_autoptr(GSocketConnectable) server = g_network_address_parse(full, 0, NULL);
    if (!server || !g_network_address_get_port(G_NETWORK_ADDRESS(server))) {
        fail(error, "'%s' is no address; write it as HOST:PORT", address);
        return NULL;
    }

    g_autoptr(GSocketClient) client = g_socket_client_new();
    g_socket_client_set_enable_proxy(client, FALSE);
    g_socket_client_set_timeout(client, PATIENCE_SECONDS);
    g_autoptr(GError) cause = NULL;
    GSocketConnection *network = g_socket_client_connect(client, server, NULL, &cause);
    if (!network) {
        const char *reason = strrchr(cause->message, ':');
        g_set_error(error, cause->domain, cause->code,
                    "cannot connect to %s: %s; check that the server runs and listens there", full,
                    reason ? reason + 2 : cause->message);
        return NULL;
    }
    GSocket *socket = g_socket_connection_get_socket(network);
    g_socket_set_option(socket, IPPROTO_TCP, TCP_NODELAY, 1, NULL);
    g_socket_set_keepalive(socket, TRUE);
    Port *port = port_new(g_socket_get_fd(socket));
    port->network = network;
    return port;
}

Port *port_open_file(const char *path, GError **error)
{
    /* Without O_NONBLOCK a named pipe would wait here for its writer, deaf to Ctrl-C. */
    int descriptor = g_str_equal(path, "-")
                         ? STDIN_FILENO
                         : open(path, O_RDONLY | O_NOCTTY | O_NONBLOCK | O_CLOEXEC);
    if (descriptor >= 0)
        return port_new(descriptor);
    fail(error, "cannot read %s: %s", path, g_strerror(errno));
    return NULL;
}

static bool wait_for(const Port *port, short event, int timeout_ms)
{
    return poll(&(struct pollfd){port->descriptor, event, 0}, 1, timeout_ms) > 0;
}

gssize port_read(Port *port, void *buffer, size_t size, int timeout_ms)
{
    if (!wait_for(port, POLLIN, timeout_ms))
        return 0;
    ssize_t count = read(port->descriptor, buffer, size);
    if (count < 0 && (errno == EAGAIN || errno == EINTR))
        return 0;
    return count > 0 ? count : PORT_CLOSED;
}

bool port_write(Port *port, const void *bytes, size_t size)
{
    int64_t deadline = g_get_monotonic_time() + PATIENCE_SECONDS * G_TIME_SPAN_SECOND;
    for (const char *at = bytes; size;) {
        ssize_t count = write(port->descriptor, at, size);
        if (count > 0) {
            at += count;
            size -= (size_t)count;
        } else if ((errno == EAGAIN || errno == EINTR) && g_get_monotonic_time() < deadline) {
            wait_for(port, POLLOUT, 100);
        } else {
            return false;
        }
    }
    return true;
}
