/* The state of the analysis, for the files of this folder alone.
 *
 * A routine is all the code that one entry point can reach without a call. Routines may share code.
 * Each is followed to a fixed point, callees first, and then described as spans of equal facts. */
#pragma once

#include "image/cfi.h"
#include "table/analysis/analysis.h"

typedef struct {
    uint32_t start; /* with the mode bit */
    uint32_t end;   /* as far as it last ran */
    bool dirty;
    bool doubtful; /* reached only if a call returns, which it may not */
    bool seeded;   /* reached by no path that could be followed */
    bool after_call;
    Machine in;
} Block;

/* A jump through a register that stays within its function, to places that are not all known. */
typedef struct {
    uint32_t address;
    uint32_t base; /* what an unknown offset is added to, or 0 */
    Machine machine;
} Dispatch;

/* What lasts only while a routine is being followed. */
typedef struct {
    GPtrArray *blocks;  /* by start */
    guint first_dirty;  /* no block before this one is dirty */
    GArray *dispatches; /* Dispatch */
    GArray *dead_ends;  /* addresses after calls that have proved not to return */
    GArray *bad_seeds;  /* an address for each seed that led to a contradiction */
    uint32_t scanned;   /* no gap is left to seed before this address */
    uint32_t seed;      /* the one being followed, or 0 */
    bool restart;
    bool incomplete; /* there are paths or register writes that the analysis has not seen */
    bool describing; /* the fixed point is reached */
    bool is_switch_helper;
    bool exits;
    uint32_t written, spilled;
} Work;

typedef struct {
    uint32_t entry; /* with the mode bit */
    uint8_t link;
    bool in_frame; /* starts as the CFI says, which is not as a call would leave things */
    bool done;
    Work *work;

    /* What a caller needs. */
    bool returns;
    bool trap_returns;
    bool exact;   /* `exit` holds; otherwise the ABI does */
    Machine exit; /* where it returns */

    /* Signs that it may not be a true entry point. */
    bool overpops, stumbles, disputed;

    /* How it is reached. */
    bool called, jumped_to, starts_up;

    bool calls_unknown;
    uint8_t needs_fp; /* a bit for each column that its own rules use at a call */
    uint8_t keeps_fp; /* and for each that a caller may need */
    guint first_span, span_count;
    guint first_call, call_count;
} Routine;

typedef struct {
    uint32_t start, end;
    Facts facts;
    bool seeded;
} FactSpan;

typedef struct {
    Routine *callee;
    enum {
        CALL_LINKED,
        CALL_TAIL,
        CALL_ABANDONING /* a jump from a stack that has been given up */
    } kind;
} Call;

typedef struct {
    Code *code;
    const Isa *isa;
    GArray *cfi;
    GPtrArray *routines;
    GHashTable *by_entry; /* a set of the same */
    Routine *wanted;      /* must be followed before the current routine can go on */
    GArray *spans;        /* FactSpan */
    GArray *calls;        /* Call */
    GPtrArray *spare_blocks;
    const uint32_t *start_up; /* the ELF's entry and the reset vector */
    int64_t budget;           /* instructions left, so that no input takes unbounded time */
} Analysis;

/* One pass over one block. */
typedef struct {
    Analysis *analysis;
    Routine *routine;
    Work *work;
    Block *block;
} Pass;

/* routine.c */
Routine *routine_at(Analysis *analysis, uint32_t entry, unsigned link, bool in_frame);
void routine_follow(Analysis *analysis, Routine *routine);

/* blocks.c */
guint blocks_index_after(const Work *work, uint32_t address);
void blocks_reach(Pass *pass, uint32_t target, const Machine *machine, bool doubtful);
void blocks_clear(Analysis *analysis, Work *work);
void blocks_reject_seed(Work *work);
guint count_of(const GArray *addresses, uint32_t address);

/* pass.c */
void pass_run(Pass *pass);

/* transfer.c: each takes the instruction that ends a block, and may change its machine. */
void transfer_control(Pass *pass, const Step *step, Facts *facts);
void transfer_to(Pass *pass, uint32_t target, const Machine *machine, bool doubtful);

/* switches.c: each returns whether it found a target. */
bool switch_follow_inline(Pass *pass, const Step *step, unsigned width, bool is_signed);
bool switch_follow_words(Pass *pass, const Step *step);
bool switch_helper_at(const Code *code, uint32_t entry, unsigned *width, bool *is_signed);

/* seeds.c */
bool seed_agrees(const CfiRow *row, const Machine *machine);
void seed_entry(Analysis *analysis, Routine *routine);
bool seed_next_gap(Analysis *analysis, Routine *routine);

/* verdict.c */
void verdict_write(Analysis *analysis, Verdict *verdict);
