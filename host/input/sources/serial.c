/* A serial port, or an emulator's pseudo-terminal. */
#include <math.h>

#include "input/link/cable.h"

static const SourceOption options[] = {
    {"serial", "DEV", "Read a serial port, and pass its log text through", NULL},
    {"baud", "N", "The port's speed (115200)", NULL},
    {"reset", NULL, "Reset the board first, through RTS and DTR", NULL},
    {"reconnect", "SECONDS", "Wait this long for a lost link (a serial port: for ever; else 10)",
     NULL},
    {0},
};

static Port *connect_port(Capture *capture, GError **error)
{
    double baud = 115200;
    return settings_number(capture->settings, "baud", 50, 1e8, &baud, error)
               ? port_open_serial(settings_text(capture->settings, "serial"), (unsigned)baud, error)
               : NULL;
}

static void *open_serial(Capture *capture, GError **error)
{
    g_autoptr(Port) port =
        capture_require_elf(capture, error) ? connect_port(capture, error) : NULL;
    if (!port || (settings_text(capture->settings, "reset") && !port_reset_board(port, error)))
        return NULL;
    /* A pseudo-terminal never comes back, and its number goes to the next one opened. */
    const char *device = settings_text(capture->settings, "serial");
    Outage outage = {.patience = g_str_has_prefix(device, "/dev/pts/") ? 0 : INFINITY};
    return cable_new(
        (Cable){capture, device, connect_port, g_steal_pointer(&port), .outage = outage},
        ORIGIN_SERIAL, error);
}

const Source source_serial = {options, open_serial, cable_step, cable_finish, cable_free};
