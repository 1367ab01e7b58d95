/* The byte stream from device to host. docs/stream-format.md is its specification. */
#ifndef FIRMPROF_COMMON_STREAM_H
#define FIRMPROF_COMMON_STREAM_H

#include <stdint.h>

#include "inline.h"

#define FIRMPROF_STREAM_VERSION 1

/* A packet: magic, flags, payload size, a 16-bit sequence number, whole records, a 32-bit check. */
enum {
    FIRMPROF_PACKET_MAGIC = 0xF7, /* never part of UTF-8 text */
    FIRMPROF_PACKET_HEADER = 5,
    FIRMPROF_PACKET_CHECK = 4,
    FIRMPROF_PACKET_MAX = 256,

    FIRMPROF_PACKET_CORE_MASK = 0x07,
    FIRMPROF_PACKET_KEY = 0x08, /* starts with a key record, so needs no earlier packet */
    FIRMPROF_PACKET_VERSION_SHIFT = 4,

    FIRMPROF_MAX_CORES = 8,
    FIRMPROF_MAX_TASK_SLOTS = 64,
    FIRMPROF_MAX_SAMPLE_COUNTERS = 3,
    FIRMPROF_KEY_INTERVAL = 96 /* samples: the most that one damaged packet can cost */
};

/* A first byte below FIRMPROF_RECORD_KEY opens a sample: frames popped << 4 | frames pushed. */
enum firmprof_record {
    FIRMPROF_SAMPLE_MAX_POP = 14,
    FIRMPROF_SAMPLE_MAX_PUSH = 15,
    FIRMPROF_RECORD_KEY = 0xF0, /* word count; the words of struct firmprof_key */
    FIRMPROF_RECORD_FRAMES,     /* frames kept, frames pushed; their addresses */
    FIRMPROF_RECORD_STATE,      /* interrupt number << 4 | enum firmprof_end, from here on */
    FIRMPROF_RECORD_LATE,       /* ticks late, cells covered: the next sample was held off */
    FIRMPROF_RECORD_CLOCK,      /* ticks skipped, ticks a cell from here on */
    FIRMPROF_RECORD_BIND,       /* slot, task: the slot is emptied and becomes current */
    FIRMPROF_RECORD_SWITCH,     /* slot: it becomes current */
    FIRMPROF_RECORD_NOTE        /* kind, size; that many bytes */
};

/* Notes stand on their own, so they count even between a damaged packet and the next key. */
enum firmprof_note {
    FIRMPROF_NOTE_TASK = 0,    /* task, flags; its name */
    FIRMPROF_NOTE_MARK = 1,    /* its number in the run, the time's low word */
    FIRMPROF_NOTE_CALLS = 2,   /* common/calls.h */
    FIRMPROF_NOTE_COUNTERS = 3 /* common/counters.h */
};

enum {
    FIRMPROF_TASK_IDLE = 1
};

/* An address, in code units, by its first byte. Deltas are from the previous address, biased to be
 * positive, with their high bits in the first byte. */
enum {
    FIRMPROF_ADDRESS_NEAR = 0x80, /* below this: a slot of the dictionary */
    FIRMPROF_ADDRESS_FAR = 0xC0,
    FIRMPROF_ADDRESS_WHOLE = 0xFF,
    FIRMPROF_NEAR_SPAN = 1 << 14,
    FIRMPROF_FAR_SPAN = 63 << 16,
    FIRMPROF_ADDRESS_MAX_BYTES = 5,
    FIRMPROF_VARINT_MAX_BYTES = 5
};

enum {
    FIRMPROF_KEY_STARTED = 1, /* the first key of a run */
    FIRMPROF_KEY_STOPPED = 2, /* the last */
    FIRMPROF_KEY_PREPARED = 4,
    FIRMPROF_KEY_LARGE_DICTIONARY = 8, /* 128 slots, not 64 */
    FIRMPROF_KEY_COUNTERS_SHIFT = 4    /* two bits: the counters that follow each sample */
};

/* All that a decoder needs to begin. Time is cut into cells, each sampled once; counts wrap. */
struct firmprof_key {
    uint32_t flags;
    uint32_t cpu;
    uint32_t identity[2]; /* if not prepared: the addresses of the table and of firmprof_start */
    uint32_t ticks_per_second;
    uint32_t rate; /* as asked for */
    uint32_t seed;
    uint32_t cell_start[2]; /* of the next sample, in ticks since the run began; low word first */
    uint32_t cell_ticks;
    uint32_t taken, lost; /* samples; lost ones found the ring full */
    uint32_t busy_ticks;  /* spent in the sampler */
    uint32_t turn_ticks;  /* after which a timer of under 32 bits wraps, or 0 */
    uint32_t window;      /* how often a flight recorder has been thawed */
};

#define FIRMPROF_KEY_WORDS (sizeof(struct firmprof_key) / sizeof(uint32_t))

FIRMPROF_INLINE uint32_t firmprof_mix(uint32_t value)
{
    uint32_t multiplier = 0x9E3779B1u;
    if (FIRMPROF_THUMB1) /* or GCC makes 15 shifts and additions of it */
        FIRMPROF_OPAQUE(multiplier);
    return value * multiplier;
}

/* One step of the packet check. It is a bijection of either input, so damage within one word
 * always shows; and it costs a quarter of a table-driven CRC, with no table. */
FIRMPROF_INLINE uint32_t firmprof_check_word(uint32_t check, uint32_t word)
{
    check = firmprof_mix(check ^ word);
    return check ^ check >> 15;
}

FIRMPROF_INLINE uint32_t firmprof_dictionary_slot(uint32_t unit, unsigned bits)
{
    return firmprof_mix(unit) >> (32 - bits);
}

/* Where in its cell a sample falls: uniform, so that no periodic work can hide from the sampler,
 * and repeatable, so that it need not be sent. */
FIRMPROF_INLINE uint32_t firmprof_cell_offset(uint32_t start, uint32_t ticks, uint32_t seed)
{
    uint32_t fraction = firmprof_mix(firmprof_check_word(seed, start)) >> 16;
#if FIRMPROF_THUMB1 || defined(__XTENSA__)
    return fraction * (ticks >> 16) + (fraction * (ticks & 0xFFFF) >> 16); /* no long multiply */
#else
    return (uint32_t)((uint64_t)(fraction << 16) * ticks >> 32);
#endif
}

FIRMPROF_INLINE uint8_t *firmprof_put_varint(uint8_t *at, uint32_t value)
{
    for (; value > 0x7F; value >>= 7)
        *at++ = (uint8_t)(value | 0x80);
    *at++ = (uint8_t)value;
    return at;
}

#endif
