/* Whether the ELF is what the target runs. */
#pragma once

#include "input/link/memory.h"
#include "input/source.h"
#include "table/table.h"

/* The linked ELF that --elf names. */
const Image *compare_require_image(const Capture *capture, GError **error);

/* Notes the build in the facts, and refuses to continue another build's recording. */
bool compare_identity(Capture *capture, const Table *table, GError **error);

/* Compares all the code of a small image, and pieces from end to end of a large one. */
bool compare_code(const Image *image, TargetMemory memory, GError **error);
