/* The input sections that an image's code came from: what a linker script can move. */
#pragma once

#include "image/map.h"

typedef struct {
    uint64_t address, size;
    uint64_t alignment;           /* no file records it, so this is the most that it can be */
    char **sections;              /* its name; without a map, each name that it may have */
    const char *object, *library; /* as in a Placement; NULL without a map */
} Piece;

/* Piece, by address. Without a map there is one only for each function that the debug information
 * shows to have a section to itself. */
GArray *pieces_find(const Image *image, const Map *map);

/* NULL if none covers `address`. */
const Piece *pieces_at(const GArray *pieces, uint64_t address);
