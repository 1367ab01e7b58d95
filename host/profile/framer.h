/* The derivation behind view_frames. */
#pragma once

#include "profile/view.h"

typedef struct Framer Framer;

/* Adds every label that the view's samples need to the profile. */
Framer *framer_new(const View *view);
void framer_free(Framer *framer);
