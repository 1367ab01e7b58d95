/* What one screen of `top` shows, independent of the profile that it came from. */
#pragma once

#include "profile/view.h"

typedef struct {
    const char *name, *file; /* interned, so equal ones are at one address */
} FunctionName;

typedef struct {
    FunctionName function;
    FunctionName callee; /* for a call; its `self` and `total` are then both the call's */
    double self, total;  /* shares */
    double margin;
    uint64_t samples;
} TopRow;

typedef struct {
    GArray *functions, *calls; /* TopRow */
    GString *load, *owners;    /* a line each */
    uint64_t samples;
} Snapshot;

/* Fails if the selection names what the profile does not have. */
Snapshot *snapshot_new(Profile *profile, const Selection *selection, GError **error);
void snapshot_free(Snapshot *snapshot);
