/* Takes the stream out of a device's RAM through a probe: from its RTT channel if the firmware has
 * one, and otherwise from its rings or flight recorder. */
#pragma once

#include "input/link/memory.h"
#include "input/link/receiver.h"

typedef struct Fetcher Fetcher;

/* Fails if there is no ELF, or if it holds neither. `memory.probe` must outlive it. */
Fetcher *fetcher_new(const Image *image, TargetMemory memory, Receiver *receiver, GError **error);
void fetcher_free(Fetcher *fetcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fetcher, fetcher_free)

typedef enum {
    FETCH_SOME,
    FETCH_NOTHING,
    FETCH_NOT_STARTED, /* the firmware has not called firmprof_start, or is another build */
    FETCH_FROZEN,      /* a frozen flight recorder has been read to its end */
    FETCH_UNREADABLE,  /* sets *error; this may pass, as after a reset */
    FETCH_FAILED,      /* sets *error */
} FetchResult;

/* Hands what is new to the receiver. The target may be running or halted. */
FetchResult fetcher_fetch(Fetcher *fetcher, GError **error);
