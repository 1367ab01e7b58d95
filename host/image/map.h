/* The map file of GNU ld or lld: where each section of each object went. */
#pragma once

#include "base/lines.h"
#include "image/image.h"

typedef struct {
    const char *section;        /* ".text.main" */
    const char *output_section; /* ".text" */
    const char *object;         /* as the linker was given it, or an archive's member */
    const char *library;        /* that archive, or NULL */
    uint64_t address, size;
} Placement;

typedef struct {
    GArray *placements; /* Placement, in the file's order */
    GArray *outputs;    /* Placement, for each output section */
    GArray *spans;
    GStringChunk *strings;
} Map;

/* Cuts up the lines. NULL if they are not a map. */
Map *map_parse(Lines *lines);
void map_free(Map *map);

/* Whether both came from the same link. */
bool map_describes(const Map *map, const Image *image);

/* The placement that covers `address`, within `output_section` unless that is NULL. */
const Placement *map_placement_at(const Map *map, uint64_t address, const char *output_section);
