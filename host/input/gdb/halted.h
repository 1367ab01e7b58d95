/* A halted core's memory, read when it is first needed and in as few requests as may be. */
#pragma once

#include "input/gdb/remote.h"

#define HALTED_PIECES 8
#define HALTED_PIECE_BYTES 2048

typedef struct {
    Remote *remote;
    unsigned count;
    struct {
        uint32_t address, size;
        uint8_t bytes[HALTED_PIECE_BYTES];
    } pieces[HALTED_PIECES];
} HaltedMemory;

static inline void halted_begin(HaltedMemory *memory, Remote *remote)
{
    memory->remote = remote;
    memory->count = 0;
}

/* Any request that this needs also takes what follows, towards `ahead`, which may be 0. */
bool halted_read(HaltedMemory *memory, uint32_t address, void *bytes, uint32_t size,
                 uint32_t ahead);

/* Little-endian words. */
bool halted_words(HaltedMemory *memory, uint32_t address, uint32_t *words, uint32_t count,
                  uint32_t ahead);

/* 0 if it cannot be read. */
uint32_t halted_word(HaltedMemory *memory, uint32_t address, uint32_t ahead);
