/* The device's rings, read out of its memory: a RAM dump, or a live target's through a probe. */
#pragma once

#include "input/link/memory.h"

typedef struct {
    uint32_t address; /* of its label */
    uint32_t slots, slot_bytes;
    bool big_endian;
    uint32_t next; /* the number of the first packet that has not been read */
    uint32_t written, flags;
} Ring;

/* Each Ring that lies whole in `bytes`, which are the memory at `address`. */
GArray *rings_find(const uint8_t *bytes, size_t size, uint32_t address);

/* Appends the packets that are new, oldest first and the cores in turn. Frees their slots, unless
 * the firmware does so itself. Empties `rings` if they are gone, as after a reset. */
bool rings_read(GArray *rings, TargetMemory memory, GByteArray *packets, GError **error);

/* The same in the bytes that the rings were found in, at address 0. */
void rings_read_image(GArray *rings, const uint8_t *bytes, GByteArray *packets);

bool rings_frozen(const GArray *rings);
