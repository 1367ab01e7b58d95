/* Changing bytes of an image in its file. */
#pragma once

#include "image/image.h"

/* Replaces the `size` bytes at `address`, which one section must hold. The file changes whole or
 * not at all, keeps its mode, and is left alone if it already holds those bytes. */
bool image_patch(const Image *image, uint64_t address, const void *bytes, size_t size,
                 GError **error);
