/* The compiler options that an image's debug information records. */
#pragma once

#include "image/image.h"

/* Warns if code was compiled with -pg and -flto and yet calls no mcount: GCC leaves those calls to
 * the link step, which makes them only if it is told to again. */
void image_warn_of_lost_mcount(const Image *image);
