/* The compiler's call-frame information, from .debug_frame and .eh_frame of a 32-bit image. */
#pragma once

#include "image/image.h"

enum {
    CFI_REGISTERS = 32,
    CFI_NO_REGISTER = 0xFF
};

typedef struct {
    uint32_t start, end;
    int32_t cfa_offset;
    uint8_t cfa_register; /* CFI_NO_REGISTER if the CFA is an expression */
    bool return_undefined, signal_frame;
    uint32_t moved;                /* the registers that no longer hold the caller's value */
    uint16_t depth[CFI_REGISTERS]; /* bytes below the CFA at which each is saved, or 0 */
} CfiRow;

/* The rows by address, without those of discarded code. What cannot be read is left out. */
GArray *cfi_read(const Image *image);

/* Whether there is CFI for `address`, without running any. */
bool cfi_covers(const Image *image, uint64_t address);

const CfiRow *cfi_row_at(const GArray *rows, uint32_t address);
