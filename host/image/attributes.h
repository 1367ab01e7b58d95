/* What the toolchain recorded about the CPU, in sections that never reach the device. */
#pragma once

#include "image/image.h"

typedef struct {
    uint64_t address, size;
} Extent;

/* 'A', 'R' or 'M', or 0 if the image does not say. */
char attributes_arm_profile(const Image *image);

bool attributes_arm_has_thumb2(const Image *image);

bool attributes_riscv_zcmp(const Image *image);

/* The literals and the fill among Xtensa code, as Extents. */
GArray *attributes_xtensa_data(const Image *image);
