/* Follows the link's speed by changing the length of the cells, so that the ring rarely fills.
 * A cell's length is fixed before it is sampled, so no policy here can bias a profile. */
#ifndef FIRMPROF_CORE_THROTTLE_H
#define FIRMPROF_CORE_THROTTLE_H

#include "packet.h"
#include "schedule.h"

/* The longest cell is two to this power periods. */
#define FIRMPROF_SLOWEST_SHIFT 10

static struct firmprof_throttle {
    uint32_t taken, lost, written, read; /* as of the last sample */
    uint32_t pace;  /* ticks a cell that the link keeps up with, if above the period */
    uint32_t stall; /* ticks for which a packet has waited and none has left */
    bool braked;    /* during this stall */
} firmprof_throttles[FIRMPROF_CORES];

FIRMPROF_INLINE uint32_t firmprof_between(uint32_t least, uint32_t value, uint32_t most)
{
    return value < least ? least : value > most ? most : value;
}

/* The open packet ends when it is full, or sooner for a key. */
FIRMPROF_INLINE uint32_t firmprof_usable_room(const struct firmprof_encoder *encoder)
{
    return firmprof_between(
        0, (encoder->until_key - encoder->close_at) * (FIRMPROF_PAYLOAD_BYTES / 16),
        (uint32_t)(encoder->limit - encoder->at));
}

/* Makes the last slot outlast the stall: the less room, the longer the cells. */
FIRMPROF_INLINE uint32_t firmprof_throttle_brake(struct firmprof_throttle *throttle, uint32_t room,
                                                 uint32_t ticks)
{
    uint32_t needed = room > FIRMPROF_PAYLOAD_BYTES * 3 / 4   ? 0
                      : room > FIRMPROF_PAYLOAD_BYTES / 2     ? throttle->stall / 16
                      : room > FIRMPROF_PAYLOAD_BYTES * 3 / 8 ? throttle->stall / 4
                                                              : throttle->stall;
    if (ticks >= needed)
        return ticks;
    throttle->braked = true;
    return needed + needed / 2;
}

FIRMPROF_IN_SAMPLER static void firmprof_throttle_steer(struct firmprof_core *core)
{
    struct firmprof_throttle *throttle = &firmprof_throttles[core - firmprof_cores];
    if (throttle->taken == core->key.taken)
        return;
    uint32_t period = core->schedule.period, ticks = core->key.cell_ticks;
    uint32_t most = period < FIRMPROF_MAX_CELL_TICKS >> FIRMPROF_SLOWEST_SHIFT
                        ? period << FIRMPROF_SLOWEST_SHIFT
                        : FIRMPROF_MAX_CELL_TICKS;
    uint32_t written = core->ring.ends.written, read = core->ring.ends.read;
    uint32_t waiting = written - read, room = (uint32_t)(core->encoder.limit - core->encoder.at);
    uint32_t pace = firmprof_between(period, throttle->pace, most);
    bool last_slot = waiting >= FIRMPROF_SAMPLE_SLOTS - 1;

    if (read != throttle->read || !waiting) {
        /* A slot holds about 16 samples, and has just taken the length of the stall to leave. */
        if (throttle->braked)
            pace = firmprof_between(pace + pace / 4, throttle->stall / 16,
                                    pace < most / 16 ? 16 * pace : most);
        throttle->stall = 0;
        throttle->braked = false;
    }
    if (!waiting && room > FIRMPROF_PAYLOAD_BYTES / 2)
        pace -= pace / 8;
    else if (written != throttle->written && waiting <= 1)
        pace -= pace / 16;
    else if (written != throttle->written && last_slot && throttle->stall > 8 * pace)
        pace += pace / 8;
    pace = firmprof_between(period, pace, most);

    if (waiting && throttle->stall < FIRMPROF_MAX_CELL_TICKS)
        throttle->stall += ticks;
    /* Once samples are being lost, long cells would only delay the recovery. */
    if (last_slot && core->key.lost == throttle->lost)
        ticks = firmprof_throttle_brake(throttle, firmprof_usable_room(&core->encoder),
                                        throttle->braked ? ticks : pace);
    else
        ticks = pace;
    core->schedule.next_ticks = firmprof_between(period, ticks, most);
    throttle->pace = pace == period ? 0 : pace;
    throttle->taken = core->key.taken;
    throttle->lost = core->key.lost;
    throttle->written = written;
    throttle->read = read;
}

/* After each sample. A link that keeps up costs two comparisons. */
FIRMPROF_INLINE void firmprof_throttle(struct firmprof_core *core)
{
    if (firmprof_ring_waiting(&core->ring) > 1 || core->key.cell_ticks != core->schedule.period)
        firmprof_throttle_steer(core);
}

#endif
