/* firmprof: where the CPU time goes. docs/device.md is the guide. */
#ifndef FIRMPROF_H
#define FIRMPROF_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum firmprof_error {
    FIRMPROF_OK = 0,
    FIRMPROF_ERROR_RATE = -1,        /* zero, or too high for the timer's resolution */
    FIRMPROF_ERROR_RUNNING = -2,     /* this core is being sampled already */
    FIRMPROF_ERROR_NOT_RUNNING = -3, /* this core is not being sampled */
    FIRMPROF_ERROR_TIMER = -4,       /* the timer could not be set up */
    FIRMPROF_ERROR_TRANSPORT = -5,   /* no debugger is attached, or the file cannot be opened */
    FIRMPROF_ERROR_FULL = -6,        /* a buffer or table has no room */
    FIRMPROF_ERROR_ARGUMENT = -7,    /* a null pointer, or a value out of range */
    FIRMPROF_ERROR_NO_FUNCTION = -8, /* there is no function to measure */
    FIRMPROF_ERROR_REPEAT = -9,      /* a repeat count of zero */
    FIRMPROF_ERROR_EVENT = -10,      /* this CPU has no event of that name */
    FIRMPROF_ERROR_UNAVAILABLE = -11 /* the counter is absent or stuck */
};

/* Samples the calling core `rate` times a second, or under an SMP kernel every core. Returns 0 or
 * an enum firmprof_error. */
int firmprof_start(uint32_t rate);

/* Stops sampling the same cores and flushes. A run that never stops is just as good. */
int firmprof_stop(void);

/* Marks the end of one iteration of the application's work, for `firmprof diff`. */
void firmprof_mark(void);

/* The sampling timer's interrupt vector: install it directly, at the highest priority. */
void firmprof_timer_interrupt(void);

/* First in a function that nothing calls, such as a second core's entry: stacks are complete there.
 * It adds no code. */
#if defined(__GCC_HAVE_DWARF2_CFI_ASM) && defined(__arm__)
#define FIRMPROF_ROOT() __asm__ volatile(".cfi_undefined lr")
#elif defined(__GCC_HAVE_DWARF2_CFI_ASM) && defined(__riscv)
#define FIRMPROF_ROOT() __asm__ volatile(".cfi_undefined ra")
#else
#define FIRMPROF_ROOT() ((void)0)
#endif

#ifdef __cplusplus
}
#endif

#include "firmprof_calls.h"
#include "firmprof_counters.h"
#include "firmprof_link.h"

#endif
