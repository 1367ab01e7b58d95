/* A view's work, by the function of the image that ran it. Inlined code counts for its holder. */
#pragma once

#include "image/image.h"
#include "profile/view.h"

typedef struct {
    const Symbol *symbol; /* NULL if it is not in the image */
    FunctionId function;
    Cost cost;
} Heat;

/* Heat, dearest first. */
GArray *heat_by_symbol(const View *view, const Image *image);
