/* Reads every core's ring as one stream of bytes or lines, for one context at a time. */
#ifndef FIRMPROF_CORE_READER_H
#define FIRMPROF_CORE_READER_H

#include "drain.h"

static struct {
    volatile bool claimed[FIRMPROF_CORES];
    uint8_t core;     /* whose packet is being read, or is next in turn */
    uint16_t offset;  /* in that packet */
    uint32_t packets; /* finished so far */
#if FIRMPROF_TRANSPORT_LINES
    uint8_t line_sent, line_size;
    uint8_t line[FIRMPROF_LINE_MAX_BYTES];
#endif
} firmprof_reader;

FIRMPROF_INLINE void firmprof_reader_release(volatile bool *claim)
{
    firmprof_arch_fence();
    *claim = false;
}

/* NULL if another context is reading. Each core raises a flag of its own and then looks at the
 * others', since not every CPU has an atomic exchange; two that meet both give way. */
FIRMPROF_INLINE volatile bool *firmprof_reader_claim(void)
{
    uint32_t mask = firmprof_arch_mask();
    volatile bool *claim = &firmprof_reader.claimed[firmprof_core_number()];
    bool taken = *claim;
    *claim = true;
    firmprof_arch_unmask(mask);
    if (taken)
        return NULL;

    firmprof_arch_fence();
    for (unsigned core = 0; FIRMPROF_CORES > 1 && core < FIRMPROF_CORES; core++) {
        if (&firmprof_reader.claimed[core] != claim && firmprof_reader.claimed[core]) {
            firmprof_reader_release(claim);
            return NULL;
        }
    }
    firmprof_arch_fence();
    return claim;
}

FIRMPROF_INLINE struct firmprof_core *firmprof_reader_core(void)
{
    return &firmprof_cores[FIRMPROF_CORES > 1 ? firmprof_reader.core : 0];
}

FIRMPROF_INLINE void firmprof_reader_next_core(void)
{
    firmprof_reader.offset = 0;
    if (FIRMPROF_CORES > 1 && ++firmprof_reader.core == FIRMPROF_CORES)
        firmprof_reader.core = 0;
}

/* The unread part of a packet, from the cores in turn; 0 if there is none. */
FIRMPROF_INLINE size_t firmprof_reader_packet(const uint8_t **bytes)
{
    for (unsigned tried = 0; tried < FIRMPROF_CORES; tried++, firmprof_reader_next_core()) {
#if FIRMPROF_TRANSPORT_OVERWRITES
        const uint8_t *packet = firmprof_recorder_peek(firmprof_reader_core());
#else
        const uint8_t *packet = firmprof_ring_peek(&firmprof_reader_core()->ring);
#endif
        size_t size = packet ? firmprof_packet_size(packet) : 0;
        if (firmprof_reader.offset < size) {
            *bytes = packet + firmprof_reader.offset;
            return size - firmprof_reader.offset;
        }
    }
    return 0;
}

FIRMPROF_INLINE void firmprof_reader_consume(size_t taken, size_t left)
{
    struct firmprof_ring *ring = &firmprof_reader_core()->ring;
    if (!FIRMPROF_TRANSPORT_OVERWRITES)
        ring->label.flags = FIRMPROF_RING_DRAINED;
    firmprof_reader.offset = (uint16_t)(firmprof_reader.offset + taken);
    if (taken == left) {
        firmprof_ring_pop(ring);
        firmprof_reader.packets++;
        firmprof_reader_next_core();
    }
}

#if FIRMPROF_TRANSPORT_LINES

FIRMPROF_INLINE uint8_t *firmprof_put_base64(uint8_t *at, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t i = 0; i < size; i += 3) {
        size_t left = size - i;
        uint32_t bits = (uint32_t)bytes[i] << 16 | (left > 1 ? (uint32_t)bytes[i + 1] << 8 : 0) |
                        (left > 2 ? bytes[i + 2] : 0u);
        *at++ = (uint8_t)digits[bits >> 18];
        *at++ = (uint8_t)digits[bits >> 12 & 63];
        *at++ = (uint8_t)(left > 1 ? digits[bits >> 6 & 63] : '=');
        *at++ = (uint8_t)(left > 2 ? digits[bits & 63] : '=');
    }
    return at;
}

/* The unread part of a line; 0 if there is none. */
FIRMPROF_INLINE size_t firmprof_reader_peek(const uint8_t **bytes)
{
    size_t left;
    if (firmprof_reader.line_sent == firmprof_reader.line_size &&
        (left = firmprof_reader_packet(bytes))) {
        size_t taken = left < FIRMPROF_LINE_DATA_BYTES ? left : FIRMPROF_LINE_DATA_BYTES;
        uint8_t *at = firmprof_reader.line;
        for (unsigned i = 0; i < FIRMPROF_LINE_MARK_BYTES; i++)
            *at++ = (uint8_t)FIRMPROF_LINE_MARK[i];
        at = firmprof_put_base64(at, *bytes, taken);
        *at++ = '\n';
        firmprof_reader.line_sent = 0;
        firmprof_reader.line_size = (uint8_t)(at - firmprof_reader.line);
        firmprof_reader_consume(taken, left);
    }
    *bytes = firmprof_reader.line + firmprof_reader.line_sent;
    return (size_t)(firmprof_reader.line_size - firmprof_reader.line_sent);
}

FIRMPROF_INLINE void firmprof_reader_advance(size_t taken, size_t offered)
{
    (void)offered;
    firmprof_reader.line_sent = (uint8_t)(firmprof_reader.line_sent + taken);
}

#else

#define firmprof_reader_peek firmprof_reader_packet
#define firmprof_reader_advance firmprof_reader_consume

#endif
#endif
