/* Linkage names made readable, and the one copy of each string and SourceFunction. */
#pragma once

#include "image/modules.h"

/* The length of a linkage name without the suffixes of compiler clones, such as ".isra.0". */
size_t names_stem_length(const char *linkage_name);

bool names_is_mangled(const char *name);

typedef struct Names Names;

Names *names_new(void);
void names_free(Names *names);

/* A lasting copy of `text`, the same one for equal texts. NULL for NULL. */
const char *names_string(Names *names, const char *text);

/* Demangled, without a clone's suffix, and for a linker's veneer "TARGET [veneer]".
 * `linkage_name` must last as long as `names`. */
const char *names_readable(Names *names, const char *linkage_name);

/* `name` must come from names_readable, and `file` from names_string. */
const SourceFunction *names_function(Names *names, const char *name, const char *file,
                                     unsigned line);
