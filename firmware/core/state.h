/* All the RAM of one core's sampler. No core writes another's, except to take packets. */
#ifndef FIRMPROF_CORE_STATE_H
#define FIRMPROF_CORE_STATE_H

#include "../../common/stream.h"
#include "../ports.h"
#include "ring.h"
#include "target.h"
#include "task_slots.h"

#define FIRMPROF_DICTIONARY_BITS (FIRMPROF_OS_TASKS ? 7 : 6)

/* Changes that the next sample must announce. */
enum {
    FIRMPROF_NEWS_LATE = 1,
    FIRMPROF_NEWS_CLOCK = 2,
    FIRMPROF_NEWS_TASK = 4
};

struct firmprof_schedule {
    uint32_t due;        /* the time that the timer is armed for, as a low word */
    uint32_t moment;     /* the time of the next sample; later than `due` if the timer is short */
    uint32_t began;      /* when this sample's interrupt came */
    uint32_t period;     /* ticks a cell at the rate asked for */
    uint32_t next_ticks; /* ticks a cell from the next one on */
    uint32_t microsecond;
    uint32_t latency; /* the least seen */
    uint32_t cells;   /* that this sample stands for */
    uint32_t skipped; /* with FIRMPROF_NEWS_CLOCK */
};

/* What the host knows, as of the last record written. */
struct firmprof_encoder {
    uint8_t *at, *limit; /* the room in the open packet; equal if there is none */
    uint32_t depth;      /* return addresses in the current stack */
    uint32_t last_unit;
    uint32_t state, next_state;
    uint32_t news;
    uint32_t until_key; /* samples */
    uint32_t close_at;  /* the value of `until_key` at which the open packet has waited enough */
};

/* One counter that samples carry. */
struct firmprof_count {
    uint32_t sent;  /* as far as samples have carried it */
    uint32_t shift; /* rises as needed until the next key, which is cheaper than finding it anew */
};

struct firmprof_core;

/* Stands in for firmprof_record while calls are counted; `registers` is NULL just before a run
 * stops. The counting hooks attach it, so an image without them links none of that code. */
typedef void firmprof_listener(struct firmprof_core *core,
                               const struct firmprof_registers *registers);

struct firmprof_core {
    struct firmprof_encoder encoder;
    struct firmprof_schedule schedule;
    struct firmprof_key key;
    firmprof_listener *listener; /* without `running`, it alone gets the samples, as for gprof */
    bool running;
    uint32_t marks;
    struct firmprof_target target;
    struct firmprof_range bounds; /* of the stack being walked */
#if FIRMPROF_SAMPLE_COUNTERS
    struct firmprof_count counts[3]; /* cycles, instructions, the event */
    uint32_t counts_missing;         /* cycles or instructions, for one test in the sampler */
#endif
    uint32_t dictionary[1 << FIRMPROF_DICTIONARY_BITS];
    struct firmprof_stack stack;
#if FIRMPROF_OS_TASKS
    struct firmprof_tasks tasks;
#endif
    struct firmprof_ring ring;
};

extern struct firmprof_core firmprof_cores[FIRMPROF_CORES];

FIRMPROF_INLINE unsigned firmprof_core_number(void)
{
    return FIRMPROF_CORES > 1 ? firmprof_arch_core() : 0;
}

/* `core` itself; but with only one, the compiler then knows its address and spares a register. */
FIRMPROF_INLINE struct firmprof_core *firmprof_known(struct firmprof_core *core)
{
    return FIRMPROF_CORES > 1 ? core : firmprof_cores;
}

FIRMPROF_INLINE struct firmprof_core *firmprof_this_core(void)
{
    return &firmprof_cores[firmprof_core_number()];
}

#endif
