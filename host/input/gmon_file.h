/* gprof's gmon.out, in the GNU layout of common/gmon.h and in those of BSD:
 *
 *   low address, high address, u32 bytes of header and histogram,
 *   since 4.4BSD: u32 version, u32 samples a second, spare bytes,
 *   u16 for each bin, and to the end, arcs of three address-sized words. */
#pragma once

#include "input/importer.h"

typedef enum {
    GMON_NONE,
    GMON_GNU,
    GMON_BSD,
    GMON_OLD_BSD
} GmonLayout;

/* The old BSD layout has no magic number, so that answer only means that its header is plausible.
 */
GmonLayout gmon_layout(const uint8_t *bytes, size_t size);

/* Loads the input's own bytes, or those that were dumped in it. */
bool gmon_load(Input *input, GError **error);
bool gmon_load_bytes(Input *input, const uint8_t *bytes, size_t size, GError **error);
