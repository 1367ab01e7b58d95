/* Walks a halted core's stacks with the device's own walker and rules. */
#pragma once

#include "common/stack.h"
#include "input/gdb/halted.h"
#include "input/gdb/registers.h"
#include "table/table.h"

#define WALK_MAX_DEPTH 256

/* All that is known of the firmware and of the core that is looked at. */
typedef struct {
    const Image *image;
    const struct firmprof_table *table;
    enum firmprof_cpu cpu;
    const Layout *layout;
    HaltedMemory memory;
} Unwinder;

/* A task's stack. Start from zeros for any other. */
typedef struct {
    uint32_t low;
    uint32_t top;     /* where the task began; 0 if the kernel does not keep that */
    uint32_t highest; /* without a top: how far walks have gone */
} StackBounds;

typedef struct {
    uint32_t addresses[WALK_MAX_DEPTH]; /* the PC, then return addresses outwards */
    uint32_t depth;
    enum firmprof_end end;
    struct firmprof_frame last; /* at which it stopped */
} Walk;

void unwind(Unwinder *unwinder, const Registers *registers, const StackBounds *bounds, Walk *walk);

/* After a walk that ended at a handler's entry, turns the registers that it began with into those
 * of the interrupted code. False if they cannot be known. */
bool unwind_exception(Unwinder *unwinder, const Walk *walk, Registers *registers);

/* Takes what a Cortex-M core has stacked at `address`. False if that is no such frame. */
bool unwind_stacked(Unwinder *unwinder, uint32_t address, uint32_t exc_return, uint32_t ahead,
                    Registers *registers);

static inline bool unwind_is_code(const Unwinder *unwinder, uint32_t address)
{
    return firmprof_table_region(unwinder->table, address) != NULL;
}

/* The number of the exception that a Cortex-M core is handling, or 0. */
uint32_t unwind_exception_number(const Unwinder *unwinder, const Registers *registers);
