/* What the host must know of the transports: the text lines, and the layouts in the device's RAM.
 * docs/recording.md describes them. */
#ifndef FIRMPROF_COMMON_LINK_H
#define FIRMPROF_COMMON_LINK_H

#include <stdint.h>

/* A line is this mark, a piece of the stream in base64, and a line feed: 80 columns at most. */
#define FIRMPROF_LINE_MARK "~fp:"

enum {
    FIRMPROF_LINE_MARK_BYTES = 4,
    FIRMPROF_LINE_DATA_BYTES = 57,
    FIRMPROF_LINE_MAX_BYTES = FIRMPROF_LINE_MARK_BYTES + FIRMPROF_LINE_DATA_BYTES / 3 * 4 + 1
};

/* One writer and one reader, each with a count of packets and the slot that it has got to. */
struct firmprof_ring_ends {
    volatile uint32_t written, read; /* the first is also the next sequence number */
    volatile uint32_t write_slot, read_slot;
};

#define FIRMPROF_RING_MAGIC 0x6670F752u

enum {
    FIRMPROF_RING_DRAINED = 1, /* the firmware takes the packets out, so a probe must not */
    FIRMPROF_RING_RECORDER = 2,
    FIRMPROF_RING_FROZEN = 4
};

/* Lets the host find a ring in RAM. It is followed by the ring's ends, then by its slots. */
struct firmprof_ring_label {
    volatile uint32_t magic, inverse_magic;
    volatile uint32_t slots, slot_bytes;
    volatile uint32_t flags;
};

/* SEGGER's RTT: a control block is this header, the channels to the host, then those from it. */
#define FIRMPROF_RTT_ID "SEGGER RTT"

struct firmprof_rtt_header {
    volatile char id[16];
    volatile uint32_t up_count, down_count;
};

struct firmprof_rtt_channel {
    volatile uint32_t name, buffer, size; /* the first two are addresses */
    volatile uint32_t write, read;        /* offsets, equal if it is empty */
    volatile uint32_t mode;
};

#endif
