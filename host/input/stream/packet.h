/* Finds the device's checked packets among other bytes. */
#pragma once

#include "base/cursor.h"

typedef struct {
    const uint8_t *bytes; /* the whole packet */
    size_t size;
    Cursor payload;
    unsigned version, core;
    uint16_t sequence;
    bool key;
} Packet;

/* Moves `bytes` past the next packet, or returns false if there is none. With `more` set, it then
 * stops at what may be the start of a packet, to be offered again once more bytes have come. */
bool packet_next(Cursor *bytes, bool more, Packet *packet);
