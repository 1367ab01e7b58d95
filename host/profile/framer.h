/* The derivation behind view_frames. */
#pragma once

#include "profile/view.h"

typedef struct Framer Framer;

/* Adds every label that the view's samples need to the profile. */
Framer *framer_new(const View *view);
void framer_free(Framer *framer);

/* What view_frames has after `outer`, which is 0 or an outer part of the context's stack. The
 * profiler's own samples take only 0. Pieces are still frames of their own. */
Frames framer_frames_below(View *view, ContextId context, StackId outer);
