/* The contract between the analysis and an instruction set. A decoder applies one instruction to a
 * Machine and says where control goes. On Arm, bit 0 of a code address selects Thumb. */
#pragma once

#include "common/cpu.h"
#include "image/image.h"
#include "table/isa/machine.h"

typedef enum {
    FLOW_NEXT,
    FLOW_JUMP,        /* to `target`; a return too */
    FLOW_BRANCH,      /* to `target`, or on */
    FLOW_CALL,        /* to `target`. The analysis writes `link`, not the decoder. */
    FLOW_BYTE_TABLE,  /* TBB */
    FLOW_HALF_TABLE,  /* TBH */
    FLOW_TRAP,        /* which may or may not come back */
    FLOW_TRAP_RETURN, /* the end of an exception handler */
    FLOW_INVALID,
} Flow;

typedef enum {
    ROLE_OTHER,
    ROLE_SLEEP,
    ROLE_UNMASK,  /* may enable interrupts */
    ROLE_BARRIER, /* or a hint that does nothing */
} Role;

enum {
    CONDITION_ALWAYS = 14 /* Arm's codes: bit 0 negates */
};

typedef struct {
    const Image *image;
    Machine *machine;
    uint32_t address;
    uint32_t word; /* the four bytes there, with zeros past the section's end */
    bool zcmp;     /* RISC-V: push and pop take the place of C.FSDSP */
    uint8_t it;    /* Thumb's IT state, which the decoder advances */

    /* Results. All but `size` are zero beforehand. */
    uint8_t size, link;
    bool sets_flags;
    bool opaque; /* an extension that may write a register unseen, though never an unsaved one */
    Flow flow;
    Role role;
    Value target;
} Step;

typedef struct {
    uint32_t word;
    uint8_t size;
} Encoding;

typedef struct {
    uint8_t register_count, sp, link;
    uint32_t preserved; /* the registers that the ABI keeps across a call */
    bool has_modes;     /* Arm */
    void (*execute)(Step *step);
    unsigned (*condition)(const Step *step); /* NULL if instructions have none */
    const Encoding *padding[2];              /* by mode; each ends with size 0 */
} Isa;

/* GCC's Thumb-1 switch helpers return to the chosen case, not to where they were called. */
#define THUMB_SWITCH_HELPER "__gnu_thumb1_case_"

extern const Isa isa_arm, isa_riscv, isa_xtensa;

/* NULL for FIRMPROF_CPU_OTHER. */
const Isa *isa_of(enum firmprof_cpu cpu);

/* The little-endian integer in up to four bytes. */
static inline uint32_t isa_word(const uint8_t *bytes, size_t available)
{
    if (available >= 4)
        return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 |
               (uint32_t)bytes[3] << 24;
    uint32_t word = 0;
    while (available--)
        word = word << 8 | bytes[available];
    return word;
}

static inline uint32_t bits(uint32_t word, unsigned high, unsigned low)
{
    return word >> low & ((2u << (high - low)) - 1);
}

static inline bool bit(uint32_t word, unsigned position)
{
    return word >> position & 1;
}

static inline uint32_t sign_extend(uint32_t value, unsigned width)
{
    uint32_t sign = 1u << (width - 1);
    return (value ^ sign) - sign;
}

static inline void step_go(Step *step, Flow flow, Value target)
{
    step->flow = flow;
    step->target = target;
}

static inline void step_call(Step *step, Value target, unsigned link)
{
    step_go(step, FLOW_CALL, target);
    step->link = (uint8_t)link;
}

/* Whether the instruction is L32R. If so, sets where its word is. */
bool xtensa_loads_literal(const Step *step, uint32_t *address);

/* A word of a literal pool. */
Value step_literal(const Step *step, uint32_t address);
