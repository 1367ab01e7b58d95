/* The bulk of a page, as varints that profile.js reads: the call tree, the same stacks by line, and
 * every sample. */
#pragma once

#include "output/listing.h"

typedef struct {
    GString *bytes;
    Rows owners;    /* Owner: the timeline's tasks and interrupts */
    uint64_t slice; /* if not 0, equal samples within so many nanoseconds were merged */
} Packed;

/* From the profile's timeline. A line is named by its place among all the rows of `listings`,
 * counted from 1. */
Packed packed_new(View *view, const GArray *listings);
void packed_clear(Packed *packed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Packed, packed_clear)
