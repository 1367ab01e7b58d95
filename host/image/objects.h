/* The symbols of object files and archives, at the addresses that a map gives their sections. */
#pragma once

#include "image/map.h"
#include "image/names.h"
#include "image/symbols.h"

typedef struct {
    SymbolTable *symbols;
    GHashTable *placements; /* "object's base name" to a GPtrArray of Placement */
    unsigned machine;
    bool warned;
} Objects;

Objects *objects_new(const Map *map);
void objects_free(Objects *objects);

bool objects_is_archive(GBytes *file);

/* Adds an object, or the members of an archive, that the map names. Their names are kept in
 * `names`. */
bool objects_add(Objects *objects, GBytes *file, const char *path, Names *names, GError **error);
