/* Hardware counters: measuring a function or a region. Part of firmprof.h; docs/counters.md is the
 * guide. Counters belong to a core, so under an SMP kernel the calling task must be pinned.
 * An event is "cycles", "instructions", one of the CPU's own, or a code such as "0x1b". */
#ifndef FIRMPROF_COUNTERS_H
#define FIRMPROF_COUNTERS_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#define FIRMPROF_EVENT_NAME_BYTES 32

/* Filters, on Xtensa: count only while the interrupt level is at most, or is above, `level`. */
#define FIRMPROF_UP_TO_LEVEL(level) (0x100u | ((uint32_t)(level)&15) << 4)
#define FIRMPROF_ABOVE_LEVEL(level) (FIRMPROF_UP_TO_LEVEL(level) | 8)

struct firmprof_event {
    char name[FIRMPROF_EVENT_NAME_BYTES];
    const char *description;
    uint32_t code; /* the hardware's */
};

/* Gives this CPU's events, from index 0 on. Returns false after the last. */
bool firmprof_event_at(unsigned index, struct firmprof_event *event);

enum firmprof_status {
    FIRMPROF_COUNTED = 0,
    FIRMPROF_UNAVAILABLE, /* the counter is absent, stuck or taken */
    FIRMPROF_OVERFLOWED   /* a call was too long for the counter */
};

struct firmprof_result {
    const char *name; /* may be NULL */
    void (*function)(void *);
    uint64_t minimum, median, mean, maximum, total; /* the mean is rounded down */
    struct firmprof_event event;
    unsigned index;              /* among the results of one measurement */
    enum firmprof_status status; /* unless FIRMPROF_COUNTED, there are no figures */
    uint32_t count;
    bool unstable;
    bool from_timer;       /* cycles, estimated with the sampling timer */
    bool median_estimated; /* there were too many different values to keep */
    bool region;           /* which has no median */
};

/* Anything but 0 ends the measurement, which returns it. */
typedef int firmprof_callback(void *context, const struct firmprof_result *result);

struct firmprof_measurement {
    void (*function)(void *);
    void *argument;
    const char *events; /* with commas between, or "all"; NULL is "cycles,instructions" */
    uint32_t repeat;
    uint32_t max_deviation; /* percent of the maximum that the minimum may lie below it */
    uint32_t filter;        /* 0, FIRMPROF_UP_TO_LEVEL or FIRMPROF_ABOVE_LEVEL */
    bool mask_interrupts;   /* during each call */
    const char *name;       /* in the results; without it the host shows the function's */
    firmprof_callback *callback;
    void *context;
};

/* Calls back once for each event, in order. Returns 0 or an enum firmprof_error. */
int firmprof_measure(const struct firmprof_measurement *measurement);

/* A callback that puts a result into the stream, whether or not the core is being sampled. It
 * waits a while for a full link, so it is not for interrupts. */
int firmprof_send_result(void *unused, const struct firmprof_result *result);

/* Writes a row of a table, under a heading if it is the first, and without the last newline. */
#define FIRMPROF_ROW_BYTES 320
void firmprof_format_result(char row[FIRMPROF_ROW_BYTES], const struct firmprof_result *result);

/* A callback that prints that table. It is here so that the library itself needs no printf. */
__attribute__((unused, no_instrument_function)) static inline int
firmprof_print_result(void *unused, const struct firmprof_result *result)
{
    char row[FIRMPROF_ROW_BYTES];
    (void)unused;
    firmprof_format_result(row, result);
    __builtin_printf("%s\n", row);
    return 0;
}

/* One counter, by hand. It starts out zeroed; only `from_timer` is for reading. */
struct firmprof_counter {
    uint64_t count, seen;
    uint32_t clock_run;
    uint8_t core, slot;
    bool configured, running, from_timer;
};

/* Takes a hardware counter, or shares one that counts the same; it is then stopped, at zero. These
 * return 0 or an enum firmprof_error, and may be called from interrupts. */
int firmprof_counter_configure(struct firmprof_counter *counter, const char *event,
                               uint32_t filter);
int firmprof_counter_start(struct firmprof_counter *counter);
int firmprof_counter_stop(struct firmprof_counter *counter);
int firmprof_counter_reset(struct firmprof_counter *counter);
int firmprof_counter_read(struct firmprof_counter *counter, uint64_t *count);
int firmprof_counter_release(struct firmprof_counter *counter);

/* The calling core, for code that keeps a counter for each. */
unsigned firmprof_counter_core(void);

/* Whether the count has passed 32 bits. It is still right if read once in every 2^32 events. */
bool firmprof_counter_overflow(struct firmprof_counter *counter);

/* A stretch of running firmware, as in `static struct firmprof_measured_region r = {.name =
 * "parse"};`. */
struct firmprof_measured_region {
    const char *name;
    const char *event; /* NULL is "cycles" */

    /* The library's. */
    struct firmprof_counter counter;
    uint64_t minimum, maximum, total;
    uint32_t count, overhead, depth;
    int error;
};

/* Of pairs that nest or overlap in one region, the outermost counts. */
int firmprof_region_begin(struct firmprof_measured_region *region);
int firmprof_region_end(struct firmprof_measured_region *region);

/* Gives the figures so far to a callback, and returns what that does. */
int firmprof_region_report(struct firmprof_measured_region *region, firmprof_callback *callback,
                           void *context);

/* Forgets the figures, and frees the counter. */
void firmprof_region_reset(struct firmprof_measured_region *region);

#ifdef __cplusplus
}
#endif

#endif
