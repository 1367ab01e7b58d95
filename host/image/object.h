/* Writing an object file for the linker. */
#pragma once

#include "image/image.h"

/* A relocatable ELF that links with the objects of the 32-bit image `like`. It holds one read-only,
 * word-aligned section, which is all one global symbol. */
GBytes *object_with_constant(const Image *like, const char *section, const char *symbol,
                             const void *bytes, uint32_t size);
