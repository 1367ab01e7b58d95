/* The bytes of a file of any size, without reading it into memory. */
#pragma once

#include "base/error.h"

/* "-" is standard input. A pipe is first copied to a nameless temporary file. */
GMappedFile *contents_map(const char *path, GError **error);

/* Whether both paths name one existing file. Either may be NULL. */
bool contents_same_file(const char *path, const char *other);
