/* Machine code as text, from the toolchain's objdump. */
#pragma once

#include "common/cpu.h"
#include "image/image.h"

typedef struct {
    uint64_t address;
    char *text;
} Instruction;

/* The Instructions of a function, by address. `objdump` is the program to run, or NULL for the
 * first of the usual ones for `cpu` that works. Free with g_array_unref. */
GArray *disassemble(const Image *image, enum firmprof_cpu cpu, const Symbol *function,
                    const char *objdump, GError **error);
