/* The parts of `firmprof annotate`. */
#pragma once

#include "image/disassembly.h"
#include "output/grid.h"
#include "output/listing.h"

typedef struct {
    View *view;
    const char *input;
    char **elves;  /* --elf */
    char *objdump; /* NULL to look for one */
    bool whole;    /* leave out no line or instruction for want of cost */
    FILE *out;
} Annotation;

/* The FunctionTotals with samples that `name` means, dearest first. The error suggests others. */
GArray *annotate_find(View *view, const char *name, GError **error);

/* A routine's Instructions at the device's addresses, from the ELF that was profiled. */
GArray *annotate_disassemble(const Annotation *annotation, const Routine *routine, GError **error);

/* Fails if --elf names only other builds than the profile's. */
bool annotate_check_elves(const Annotation *annotation, GError **error);

void annotate_lines(const Annotation *annotation, const Listing *listing);

/* Every routine that holds the function's code: its own, its clones and where it was inlined.
 * Fails only if the user's own --objdump does. */
bool annotate_instructions(const Annotation *annotation, FunctionId function, GError **error);

/* The cells that start a row of either kind. */
void annotate_costs(const View *view, Grid *grid, const Cost *self, const Cost *total);
