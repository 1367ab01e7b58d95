/* A flame graph as one SVG file: a plain picture, which zooms and searches in a browser. */
#pragma once

#include "output/exporter.h"
#include "profile/tree.h"

/* `before` is NULL, or for a differential graph each node's earlier total, by node id and on the
 * tree's scale: frames that grew are then red, and those that shrank blue. */
bool flame_write(const Tree *tree, const double *before, const ExportOptions *options, FILE *out,
                 GError **error);
