/* Reads a saved stream: raw, within a terminal's log, or in a RAM dump. */
#pragma once

#include "input/importer.h"
#include "input/link/receiver.h"

typedef enum {
    SAVED_NOTHING,
    SAVED_STREAM,
    SAVED_RAM,
} SavedKind;

SavedKind replay_recognise(const uint8_t *bytes, size_t size);

typedef struct {
    Input *input;
    Receiver *receiver;
    SavedKind kind;
    size_t offset;
} Replay;

/* Hands the next piece to the receiver. */
SourceStep replay_step(Replay *replay, GError **error);
