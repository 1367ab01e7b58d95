/* All the true ways to find the caller at one instruction. The packer picks among them. */
#pragma once

#include "common/cpu.h"
#include "common/table.h"
#include "table/isa/machine.h"

typedef enum {
    FACTS_UNKNOWN,
    FACTS_ROOT,
    FACTS_INTERRUPT,
    FACTS_NO_RETURN, /* the return address is gone for good, but `words` lead from SP to the CFA */
    FACTS_MOVED,     /* unknown, because the code has moved to another stack */
    FACTS_SP,        /* the CFA is `words` above this register */
    FACTS_FP0,
    FACTS_FP1,
    FACTS_RESUME, /* a helper is about to jump back, after popping `words` */
} FactsKind;

typedef struct {
    uint32_t return_registers;  /* those that hold the return address */
    uint16_t words;             /* to the CFA */
    uint16_t frame_pointers[2]; /* a bit for each value that the rule's column may take */
    uint8_t return_slot;        /* words below the CFA, or 0 */
    uint8_t kind;               /* FactsKind */
} Facts;

/* `link` is the register in which the routine received its return address. */
Facts facts_of(const Machine *machine, enum firmprof_cpu cpu, unsigned link);

static inline bool facts_give_caller(Facts facts)
{
    return facts.kind >= FACTS_SP && (facts.return_slot || facts.return_registers);
}

static inline bool facts_equal(const Facts *a, const Facts *b)
{
    return !__builtin_memcmp(a, b, sizeof *a);
}

/* Drops each register whose value is on the stack too. */
void facts_prefer_stack(Facts *facts);

/* The caller goes on at the address in a register, with `words` popped. */
void facts_resume(Facts *facts, uint16_t words);

/* Narrows `facts` to what `other` allows too, if a rule remains; else leaves them alone. */
bool facts_narrow(Facts *facts, Facts other);

/* What holds where code is reached with either. */
Facts facts_merge(Facts a, Facts b);

struct firmprof_rule facts_rule(Facts facts);
