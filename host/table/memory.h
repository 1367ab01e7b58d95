/* Where stacks can be, as far as an image tells. */
#pragma once

#include "common/cpu.h"
#include "common/table.h"
#include "image/image.h"

/* A Cortex-M vector table, or zeros. */
typedef struct {
    uint32_t stack_top, reset;
    uint32_t handlers, handler_count; /* where the words after those two are, and how many */
} Vectors;

Vectors memory_vectors(const Image *image, enum firmprof_cpu cpu);

/* struct firmprof_range: the main stack, empty if it is not known, then the writable sections. */
GArray *memory_ram(const Image *image, Vectors vectors);
