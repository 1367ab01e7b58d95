/* What the instructions just before an address say about it. A Thumb bit is ignored. */
#pragma once

#include "common/cpu.h"
#include "image/image.h"

/* Whether a call ends at `address`. Also true where the image has no bytes to tell by, as in ROM.
 * `callee` is the address in the next inner frame: a Thumb-1 switch helper returns elsewhere. */
bool site_follows_call(const Image *image, enum firmprof_cpu cpu, uint32_t address,
                       uint32_t callee);

/* Whether an interrupt that was masked could be taken at `address`: it is within a few instructions
 * of an unmasking, or of a call to a function that has one. Also true where nothing tells. */
bool site_follows_unmask(const Image *image, enum firmprof_cpu cpu, uint32_t address);

/* Whether an interrupt taken at `pc` ended a sleep: `pc` is directly after WFI, WFE or WAITI, or
 * just after the unmasking that follows one, as in tickless idle. */
bool site_wakes_from_sleep(const Image *image, enum firmprof_cpu cpu, uint32_t pc);
