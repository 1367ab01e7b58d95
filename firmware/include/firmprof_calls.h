/* Exact call counts. Part of firmprof.h; docs/call-counts.md is the guide. Code compiled with -pg
 * or -finstrument-functions is counted from firmprof_start to firmprof_stop, with none of these. */
#ifndef FIRMPROF_CALLS_H
#define FIRMPROF_CALLS_H

#ifdef __cplusplus
extern "C" {
#endif

/* Counts one call, as mcount does: by its return address, and any address in the callee. */
void firmprof_count_call(uintptr_t site, uintptr_t callee);

/* The calling task, or 0 in a handler or outside any task. */
uint32_t firmprof_current_task(void);

/* Makes later runs count the calls of one task only, or with 0 all calls. Returns 0 or
 * FIRMPROF_ERROR_RUNNING. */
int firmprof_count_task(uint32_t task);

/* For a scheduler that has no port: call it at each switch, with any number but 0 for the task. */
void firmprof_task_switched(uint32_t task);

/* Profiling with no link, on which gprof's interface is built. Samples and counts stay in the
 * call table until they are written as a gmon.out. It covers the cores that firmprof_start would.
 */

struct firmprof_gmon_totals {
    uint32_t rate;           /* samples a second */
    uint32_t samples;        /* all are in the file */
    uint32_t merged_samples; /* found the table full, and went to another sampled address */
    uint64_t calls;          /* in the file */
    uint64_t dropped_calls;  /* found the table full */
};

/* Adds to what earlier runs have left. Returns 0 or an enum firmprof_error. */
int firmprof_gmon_start(uint32_t rate);

/* Also ends firmprof_sample_pcs. Returns 0 or FIRMPROF_ERROR_NOT_RUNNING. */
int firmprof_gmon_stop(void);

/* While stopped. `write` takes all that it is given, or returns less to give up. Returns 0,
 * FIRMPROF_ERROR_RUNNING, FIRMPROF_ERROR_TRANSPORT, or FIRMPROF_ERROR_NOT_RUNNING if nothing has
 * been started since the last firmprof_gmon_clear. With NULL for `write` it only gives totals. */
int firmprof_gmon_write(size_t (*write)(void *context, const void *bytes, size_t size),
                        void *context, struct firmprof_gmon_totals *totals);

void firmprof_gmon_clear(void);

/* Samples with no link and no table: `take` gets each PC in the timer's interrupt, with the
 * periods that it stands for. Returns 0 or an enum firmprof_error. */
int firmprof_sample_pcs(uint32_t rate, void (*take)(uintptr_t pc, uint32_t periods));

#ifdef __cplusplus
}
#endif

#endif
