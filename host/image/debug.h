/* Addresses to source functions and lines through an image's DWARF. A unit is read when an
 * address first falls in it. */
#pragma once

#include "image/names.h"

typedef struct Debug Debug;

Debug *debug_new(const Image *image, Names *names);
void debug_free(Debug *debug);

/* What DWARF knows of the function that `symbol` is: NULL for each part that it does not. */
const SourceFunction *debug_function(Debug *debug, const Symbol *symbol, const char **unit_name);

/* Appends the SourceFrames of `address`, innermost first. The last has no `function`. */
void debug_frames(Debug *debug, uint64_t address, GArray *frames);
