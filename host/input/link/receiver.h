/* Decodes what comes over a link: packets, in binary or as text lines, among the device's log. */
#pragma once

#include "input/source.h"

typedef struct Receiver Receiver;

typedef enum {
    ORIGIN_FILE,
    ORIGIN_SERIAL,
    ORIGIN_NETWORK,
} Origin;

/* The capture must outlive it. Needs no settings. */
Receiver *receiver_new(Capture *capture, Origin origin);
void receiver_free(Receiver *receiver);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Receiver, receiver_free)

/* The next bytes, cut anywhere. Fails on a stream from another build. */
bool receiver_take(Receiver *receiver, const uint8_t *bytes, size_t size, GError **error);

/* The rings in an image of the device's RAM. Fails if there is none. */
bool receiver_take_ram(Receiver *receiver, const uint8_t *bytes, size_t size, GError **error);

/* Call it in each step of a live source: reports why nothing useful arrives. */
bool receiver_poll(Receiver *receiver, GError **error);

/* Whether a limit of the capture is reached. */
bool receiver_full(const Receiver *receiver);

/* Whether it is full, or the firmware has ended every run with firmprof_stop. */
bool receiver_stopped(const Receiver *receiver);

/* Decodes what is left. Fails, with the likely cause, if nothing useful came. */
bool receiver_finish(Receiver *receiver, GError **error);
