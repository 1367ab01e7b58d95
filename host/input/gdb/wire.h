/* The GDB remote protocol's framing: $payload#checksum, with escapes and run-length encoding. */
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef enum {
    WIRE_MORE,
    WIRE_PACKET,  /* `payload` holds it, decoded, until the next byte */
    WIRE_DAMAGED, /* ask for it again */
    WIRE_RESEND,  /* the server asks for the last packet again */
} WireEvent;

/* Start from `{g_string_new(NULL)}`. */
typedef struct {
    GString *payload;
    uint8_t state, sum, sent_sum;
    bool notification, damaged;
} Wire;

/* Acknowledgements, notifications and noise between packets are passed over. */
WireEvent wire_take(Wire *wire, uint8_t byte);

/* `payload` must need no escapes. */
void wire_append_packet(GString *to, const char *payload);

void wire_append_hex(GString *to, const void *bytes, size_t size);

/* Returns how many bytes, of at most `size`, came before the first pair that is not hexadecimal. */
size_t wire_decode_hex(const char *text, void *bytes, size_t size);
