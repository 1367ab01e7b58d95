/* A device's memory, as a probe reaches it. Addresses and sizes are multiples of 4. */
#pragma once

#include <stdint.h>

#include "base/error.h"

typedef struct {
    bool (*read)(void *probe, uint32_t address, uint8_t *bytes, size_t size, GError **error);
    bool (*write_word)(void *probe, uint32_t address, uint32_t value, GError **error);
    void *probe;
} TargetMemory;
