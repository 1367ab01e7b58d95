/* What a stretch of machine code refers to outside itself. */
#pragma once

#include "table/code.h"

typedef enum {
    EXIT_DIRECT,   /* a call or jump whose instruction holds the distance */
    EXIT_SHORT,    /* the same, of a kind that no linker can lengthen */
    EXIT_ABSOLUTE, /* one through a register, which reaches any address */
    EXIT_LITERAL,  /* a load of a word from an Xtensa literal pool */
} ExitKind;

typedef struct {
    ExitKind kind;
    uint32_t target; /* without the Thumb bit */
    uint8_t size;    /* of the instruction */
    bool call, thumb;
} Exit;

/* Exit, one for each such instruction. None if the CPU has no decoder. */
GArray *exits_find(const Code *code, uint64_t start, uint64_t size);

/* The set of Symbols that the reset code calls, however deeply, short of main or a kernel's start.
 */
GHashTable *exits_start_up(const Code *code);
