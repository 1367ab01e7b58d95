/* Changing bytes of an image in its file, which changes whole or not at all and keeps its mode. */
#pragma once

#include "image/image.h"

typedef struct Patch Patch;

/* Starts to copy the file, which takes about as long as working out what to write. */
Patch *patch_begin(const Image *image);

/* Replaces the `size` bytes at `address`, which one section must hold. A file that already holds
 * them is left alone. */
bool patch_commit(Patch *patch, uint64_t address, const void *bytes, size_t size, GError **error);

void patch_free(Patch *patch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Patch, patch_free)
