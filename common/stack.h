/* A call stack, kept from one sample to the next so that only its changed end is walked and sent.
 */
#ifndef FIRMPROF_COMMON_STACK_H
#define FIRMPROF_COMMON_STACK_H

#include <stdint.h>

/* Why a walk ended. The values are part of the stream format. */
enum firmprof_end {
    FIRMPROF_END_ROOT = 0,       /* complete: the start of the program or of a task */
    FIRMPROF_END_INTERRUPT = 1,  /* complete: the entry of an interrupt handler */
    FIRMPROF_END_NO_RULE = 2,    /* code for which nothing could be proved */
    FIRMPROF_END_BAD_RETURN = 3, /* a return address that is not in the image's code */
    FIRMPROF_END_BAD_STACK = 4,  /* a stack pointer outside every known stack, or misaligned */
    FIRMPROF_END_TOO_DEEP = 5,   /* more than FIRMPROF_MAX_DEPTH frames: the outer ones are cut */
    FIRMPROF_END_SECURE = 6,     /* a TrustZone boundary */
    FIRMPROF_END_SWITCHING = 7,  /* in a context switch: the task and the stack disagree */
    FIRMPROF_END_UNPREPARED = 8, /* the image has no table */
    FIRMPROF_END_COUNT
};

struct firmprof_frame {
    uint32_t address; /* the PC or a return address, as the CPU holds it */
    uint32_t sp;      /* the stack pointer when execution goes on there */
} __attribute__((aligned(8)));

#endif
