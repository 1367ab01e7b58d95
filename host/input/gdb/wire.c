#include "input/gdb/wire.h"

#define LONGEST_PAYLOAD (1 << 20)
#define RUN_BIAS 29

enum {
    BETWEEN,
    IN_PAYLOAD,
    IN_ESCAPE,
    IN_RUN,
    IN_SUM_HIGH,
    IN_SUM_LOW
};

static void take_payload(Wire *wire, uint8_t byte)
{
    GString *payload = wire->payload;
    unsigned state = wire->state;
    wire->sum = (uint8_t)(wire->sum + byte);
    wire->state = IN_PAYLOAD;
    if (payload->len >= LONGEST_PAYLOAD || (state == IN_RUN && (!payload->len || byte < RUN_BIAS)))
        wire->damaged = true;
    else if (state == IN_ESCAPE)
        g_string_append_c(payload, (char)(byte ^ 0x20));
    else if (state == IN_RUN)
        for (unsigned left = byte - RUN_BIAS; left; left--)
            g_string_append_c(payload, payload->str[payload->len - 1]);
    else if (byte == '}' || byte == '*')
        wire->state = byte == '}' ? IN_ESCAPE : IN_RUN;
    else
        g_string_append_c(payload, (char)byte);
}

static WireEvent take_checksum(Wire *wire, uint8_t byte)
{
    int digit = g_ascii_xdigit_value((char)byte);
    wire->damaged |= digit < 0;
    wire->sent_sum = (uint8_t)(wire->sent_sum << 4 | (digit & 15));
    wire->state = wire->state == IN_SUM_HIGH ? IN_SUM_LOW : BETWEEN;
    if (wire->state != BETWEEN || wire->notification)
        return WIRE_MORE;
    return wire->damaged || wire->sum != wire->sent_sum ? WIRE_DAMAGED : WIRE_PACKET;
}

WireEvent wire_take(Wire *wire, uint8_t byte)
{
    if (byte == '$' || (byte == '%' && wire->state == BETWEEN))
        *wire =
            (Wire){g_string_truncate(wire->payload, 0), IN_PAYLOAD, .notification = byte == '%'};
    else if (wire->state == BETWEEN)
        return byte == '-' ? WIRE_RESEND : WIRE_MORE;
    else if (wire->state >= IN_SUM_HIGH)
        return take_checksum(wire, byte);
    else if (byte == '#')
        wire->state = IN_SUM_HIGH;
    else
        take_payload(wire, byte);
    return WIRE_MORE;
}

void wire_append_packet(GString *to, const char *payload)
{
    unsigned sum = 0;
    for (const char *at = payload; *at; at++)
        sum += (uint8_t)*at;
    g_string_append_printf(to, "$%s#%02x", payload, sum & 0xFF);
}

void wire_append_hex(GString *to, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        g_string_append_printf(to, "%02x", ((const uint8_t *)bytes)[i]);
}

size_t wire_decode_hex(const char *text, void *bytes, size_t size)
{
    size_t count = 0;
    for (; count < size && g_ascii_isxdigit(text[0]) && g_ascii_isxdigit(text[1]); text += 2)
        ((uint8_t *)bytes)[count++] =
            (uint8_t)(g_ascii_xdigit_value(text[0]) << 4 | g_ascii_xdigit_value(text[1]));
    return count;
}
