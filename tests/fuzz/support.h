/* What the entries share. */
#pragma once

#include "image/modules.h"
#include "profile/profile.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The ELF that FUZZ_ELF names, which the seeds came from; without that, no modules. */
Modules *fuzz_firmware(void);

/* Writes the report or export that any number `choice` picks, to nowhere. */
void fuzz_show(Profile *profile, size_t choice);
