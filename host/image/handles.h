/* The elfutils handles behind an Image, for the files of this folder alone. */
#pragma once

#include <elfutils/libdw.h>
#include <gelf.h>

#include "image/image.h"
#include "image/symbols.h"

Elf *image_elf(const Image *image);

/* NULL without debug information. */
Dwarf *image_dwarf(const Image *image);

SymbolTable *image_symbols(const Image *image);

/* The whole file. */
GBytes *image_file(const Image *image);

/* The contents of any section, allocated or not, decompressed. NULL, with *size 0, if absent. */
const uint8_t *image_section_data(const Image *image, const char *name, size_t *size);
