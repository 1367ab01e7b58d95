/* Where a RISC-V trap handler keeps the registers of the code that it interrupted. */
#pragma once

#include "image/image.h"

enum {
    TRAP_PC = 0 /* mepc stands in for x0 */
};

typedef struct {
    uint32_t size;      /* from the stack pointer up to the interrupted one */
    uint16_t depth[32]; /* how far below that each register is, or 0 */
    uint32_t lost;      /* the registers that have been changed */
} TrapFrame;

/* Before the instruction at `address`, in the function that the trap entered. False if that has
 * moved to another stack, or is on its way out. */
bool trap_frame_at(const Image *image, uint32_t address, TrapFrame *frame);
