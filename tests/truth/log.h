/* The reference's output: one JSON object a line. docs/testing.md lists the kinds. */
#pragma once

#include "core.h"

typedef struct {
    const char *path;
    bool counts, calls, first;
    uint32_t from, to; /* counting runs between these addresses; NO_ADDRESS for all of the run */
} LogOptions;

bool log_open(const LogOptions *options);
void log_close(const GPtrArray *blocks);

/* `block` is about to run. */
void log_block(Block *block, const Context *context, QemuCpu *cpu);
/* Its first `ran` instructions have run. */
void log_run(Block *block, uint32_t ran, const Context *context);
void log_call(uint32_t return_address, uint32_t callee, bool tail);
void log_sample(const Sample *sample, const Context *interrupted, uint32_t pc);
