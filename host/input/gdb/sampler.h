/* One sample of each core in a halt, or of one task wherever it is. */
#pragma once

#include "input/gdb/probe.h"

typedef struct Sampler Sampler;

/* Analyses the ELF, and takes --task. Do this before connecting, which halts the target. */
Sampler *sampler_new(Capture *capture, GError **error);
void sampler_free(Sampler *sampler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sampler, sampler_free)

/* While the target is halted: only what needs its registers and memory. */
void sampler_look(Sampler *sampler, const Probe *probe);

/* Once it runs again: names what the last look found, and adds it to the profile. */
void sampler_record(Sampler *sampler, Moment moment);

/* Why the last look gave no sample, or NULL. */
const char *sampler_obstacle(const Sampler *sampler);
