/* Follows the link's speed by changing the length of the cells, so that the ring rarely fills:
 * the room that is left must last until the link is next expected to take a packet, and a while
 * longer. A cell's length is fixed before it is sampled, so no policy here can bias a profile. */
#ifndef FIRMPROF_CORE_THROTTLE_H
#define FIRMPROF_CORE_THROTTLE_H

#include "packet.h"
#include "schedule.h"

/* Times here are in quarters of the period that was asked for. Nothing divides, since some CPUs
 * would call a library for it. */
enum {
    FIRMPROF_SLOWEST_STEP = 48,
    FIRMPROF_LONGEST_STALL = 1 << 20,
    FIRMPROF_FIRST_INTERVAL = 1024, /* so that a link which was dead is not taken for a slow one */
    FIRMPROF_AMPLE_BYTES = 1 << 15,
    FIRMPROF_SAFETY_BYTES = FIRMPROF_PAYLOAD_BYTES / 2
};

static struct firmprof_throttle {
    uint32_t taken, position, read; /* as of the last sample */
    uint32_t step;                  /* four steps double the cell */
    uint32_t bytes;                 /* that eight samples have taken of late */
    uint32_t stall;                 /* for which a packet has waited and none has left */
    uint32_t interval;              /* the longest recent stall */
    uint32_t reserve;               /* what the link needs for one packet */
} firmprof_throttles[FIRMPROF_CORES];

FIRMPROF_INLINE uint32_t firmprof_between(uint32_t least, uint32_t value, uint32_t most)
{
    return value < least ? least : value > most ? most : value;
}

FIRMPROF_INLINE uint32_t firmprof_step_quarters(uint32_t step)
{
    return (4 + step % 4) << step / 4;
}

FIRMPROF_INLINE uint32_t firmprof_step_ticks(uint32_t step, uint32_t period)
{
    uint32_t octave = period << step / 4;
    return octave + octave / 4 * (step % 4);
}

/* Bytes used, counted from the open packet's start. A key ends a packet early and is long itself,
 * which costs about a slot; that is charged bit by bit beforehand. */
FIRMPROF_INLINE uint32_t firmprof_throttle_used(const struct firmprof_encoder *encoder)
{
    uint32_t room = (uint32_t)(encoder->limit - encoder->at);
    uint32_t since_key = FIRMPROF_KEY_INTERVAL - encoder->until_key;
    return (encoder->at ? FIRMPROF_PAYLOAD_BYTES - room : 0) +
           (encoder->until_key ? since_key * FIRMPROF_PAYLOAD_BYTES / 128
                               : FIRMPROF_PAYLOAD_BYTES / 3);
}

/* Returns how long the room must last. */
FIRMPROF_INLINE uint32_t firmprof_throttle_horizon(struct firmprof_throttle *throttle,
                                                   uint32_t read, uint32_t waiting)
{
    uint32_t left = read - throttle->read, interval = throttle->interval;
    if (left) {
        interval = firmprof_between(interval - interval / 4, throttle->stall,
                                    4 * interval + FIRMPROF_FIRST_INTERVAL);
        throttle->interval = interval;
        throttle->reserve = interval >> (left > 2 ? 2 : left - 1);
        throttle->stall = 0;
        throttle->read = read;
    }
    if (waiting && throttle->stall < FIRMPROF_LONGEST_STALL)
        throttle->stall += firmprof_step_quarters(throttle->step);
    uint32_t stall = throttle->stall;
    return throttle->reserve + (stall < interval ? interval - stall : stall - interval);
}

FIRMPROF_IN_SAMPLER static void firmprof_throttle_steer(struct firmprof_core *core,
                                                        struct firmprof_throttle *throttle)
{
    uint32_t samples = core->key.taken - throttle->taken;
    if (!samples)
        return;
    uint32_t written = core->ring.ends.written, read = core->ring.ends.read;
    uint32_t used = firmprof_throttle_used(&core->encoder);
    uint32_t position = written * FIRMPROF_PAYLOAD_BYTES + used,
             grown = position - throttle->position;
    if (samples == 1 && grown < FIRMPROF_AMPLE_BYTES)
        throttle->bytes +=
            firmprof_between(0, grown, FIRMPROF_PAYLOAD_BYTES / 3) - throttle->bytes / 8;
    throttle->taken = core->key.taken;
    throttle->position = position;

    used += (written - read) * FIRMPROF_PAYLOAD_BYTES + FIRMPROF_SAFETY_BYTES;
    uint32_t capacity = FIRMPROF_SAMPLE_SLOTS * FIRMPROF_PAYLOAD_BYTES;
    uint32_t size = firmprof_between(4, throttle->bytes / 8, FIRMPROF_PAYLOAD_BYTES);
    uint32_t room =
        firmprof_between(size / 2, used < capacity ? capacity - used : 0, FIRMPROF_AMPLE_BYTES);
    uint32_t needed = firmprof_throttle_horizon(throttle, read, written - read) * size;

    /* Each change costs a record, so the cells shorten only once they are clearly too long. */
    uint32_t step = throttle->step, period = core->schedule.period;
    uint32_t longest =
        firmprof_between(0, core->key.ticks_per_second / 2, FIRMPROF_MAX_CELL_TICKS / 2);
    if (firmprof_step_quarters(step) * room > 2 * needed || written == read)
        step = 0;
    while (firmprof_step_quarters(step) * room < needed && step < FIRMPROF_SLOWEST_STEP &&
           firmprof_step_ticks(step, period) < longest)
        step++;
    throttle->step = step;
    core->schedule.next_ticks = firmprof_step_ticks(step, period);
}

/* After each sample. */
FIRMPROF_INLINE void firmprof_throttle(struct firmprof_core *core)
{
    struct firmprof_throttle *throttle = &firmprof_throttles[firmprof_core_number()];
    if (firmprof_ring_waiting(&core->ring) | throttle->step | throttle->stall)
        firmprof_throttle_steer(core, throttle);
}

/* For a new run, whose period may be another. */
FIRMPROF_INLINE void firmprof_throttle_reset(void)
{
    struct firmprof_throttle *throttle = &firmprof_throttles[firmprof_core_number()];
    throttle->step = throttle->stall = throttle->interval = throttle->reserve = 0;
}

#endif
