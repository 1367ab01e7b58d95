/* Rockbox's profile.out: under a heading, a row for each function and call site. */
#pragma once

#include "base/error.h"
#include "base/lines.h"

#include <stdint.h>

#define ROCKBOX_TICK_RATE 10000

typedef struct {
    uint64_t address; /* of the function */
    uint64_t calls, ticks;
} RockboxRow;

bool rockbox_recognise(const Lines *lines);

/* The RockboxRows, or NULL. Sets *caveat to what the user should know of them, or to NULL. */
GArray *rockbox_read(const Lines *lines, char **caveat, GError **error);
