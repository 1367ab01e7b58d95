/* Sorts the bytes of a link into packets, whether binary or in text lines, and the lines of a log.
 */
#pragma once

#include "base/error.h"
#include "input/stream/packet.h"

typedef struct {
    bool (*packet)(void *data, const Packet *packet, GError **error);
    void (*log)(void *data, const char *line); /* safe for a terminal; may be NULL */
    void *data;

    uint64_t bytes, packets;
    uint64_t marks;       /* lines of the text transport */
    uint64_t text, noise; /* bytes in other lines that read as text, and in those that do not */
    bool cut;             /* the bytes ended within a packet */

    /* Private. */
    GString *binary, *decoded; /* what may yet become a packet */
    GString *line, *digits;
    enum {
        SCAN_LOG,
        SCAN_DIGITS,
        SCAN_LINE_END
    } state;
} Scanner;

/* After setting the callbacks. */
void scanner_init(Scanner *scanner);
void scanner_clear(Scanner *scanner);

/* `more` is false for the last bytes. Fails only if the callback does. */
bool scanner_take(Scanner *scanner, const uint8_t *bytes, size_t size, bool more, GError **error);
