/* The state of the analysis, for the files of this folder alone.
 *
 * A routine is all the code that one entry point can reach without a call. Routines may share code.
 * Each is followed to a fixed point, callees first, and described as spans of equal facts. */
#pragma once

#include "image/cfi.h"
#include "table/analysis/analysis.h"

typedef struct {
    guint first, count;
} Slice;

typedef struct {
    uint32_t start; /* with the mode bit */
    uint32_t end;   /* as far as it last ran */
    bool dirty;
    bool doubtful; /* reached only if a call returns, which it may not */
    bool seeded;   /* reached by no path that could be followed */
    bool after_call;
    Slice spans, calls; /* what its last run added to the work's */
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
    GPtrArray *blocks;     /* by start */
    guint first_dirty;     /* no block before this one is dirty */
    GArray *spans, *calls; /* FactSpan and Call, from every run of every block */
    GArray *dispatches;    /* Dispatch */
    GArray *dead_ends;     /* addresses after calls that have proved not to return */
    GArray *bad_seeds;     /* an address for each seed that led to a contradiction */
    uint32_t scanned;      /* no gap is left to seed before this address */
    uint32_t seed;         /* the one being followed, or 0 */
    bool restart;
    bool incomplete; /* there are paths or register writes that the analysis has not seen */
    bool careful;    /* keeps every value from block to block, which few routines need */
    bool exits;
    uint32_t written, spilled;
} Work;

typedef struct {
    uint32_t entry; /* with the mode bit */
    uint8_t link;
    bool in_frame;        /* starts as the CFI says, which is not as a call would leave things */
    const Symbol *symbol; /* that covers the entry, or NULL */
    uint8_t table_width;  /* not 0 for a switch helper */
    bool table_is_signed;
    bool done;
    Work *work;

    /* What a caller needs. */
    bool returns;
    bool trap_returns;
    bool exact;       /* `exit` holds; otherwise the ABI does */
    Machine exit;     /* where it returns */
    uint32_t changes; /* the registers that differ there from their entry values */

    /* Signs that it may not be a true entry point. */
    bool overpops, stumbles, disputed, entered;

    /* How it is reached. */
    bool called, jumped_to, starts_up, is_vector;

    bool calls_unknown;
    uint8_t needs_fp;   /* a bit for each column that its own rules use at a call */
    uint8_t keeps_fp;   /* and for each that a caller may need */
    Slice spans, calls; /* of the analysis's */
} Routine;

typedef struct {
    uint32_t start, end;
    Facts facts;
    int32_t popped; /* bytes of the caller's frame, if positive */
    bool seeded;
} FactSpan;

typedef enum {
    CALL_LINKED,
    CALL_TAIL,
    CALL_ABANDONING, /* a jump from a stack that has been given up */
    CALL_RUNS_IN, /* no call: the routine goes on, with its own frame, past the callee's symbol */
} CallKind;

typedef struct {
    Routine *callee;
    CallKind kind;
} Call;

typedef struct {
    Code *code;
    const Isa *isa;
    uint32_t frame_pointers; /* a bit for each register */
    GArray *cfi;
    GPtrArray *routines;
    GHashTable *by_entry; /* a set of the same */
    Routine *wanted;      /* must be followed before the current routine can go on */
    GArray *spans;        /* FactSpan */
    GArray *calls;        /* Call */
    GPtrArray *spare_blocks, *spare_work;
    const Vectors *vectors;
    int64_t budget; /* instructions left, so that no input takes unbounded time */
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
void routine_needs_care(Work *work);
void routine_free_work(void *work);

/* blocks.c */
guint blocks_index_after(const Work *work, uint32_t address);
void blocks_reach(Pass *pass, uint32_t target, const Machine *machine, bool doubtful);
void blocks_clear(Analysis *analysis, Work *work);
void blocks_reject_seed(Work *work);
guint count_of(const GArray *addresses, uint32_t address);

/* pass.c */
void pass_run(Pass *pass, uint32_t limit); /* the next block's start */

/* transfer.c: each takes the instruction that ends a block, and may change its machine. */
void transfer_control(Pass *pass, const Step *step, Facts *facts);
void transfer_to(Pass *pass, uint32_t target, const Machine *machine, bool doubtful);

bool transfer_is_as_on_entry(const Pass *pass, const Machine *machine);

/* calls.c. call_target gives NULL for code outside the image, and may set `wanted`. */
void call_follow(Pass *pass, const Step *step, Facts *facts);
Routine *call_target(Pass *pass, Value target, unsigned link, CallKind kind);
void call_record(Pass *pass, Routine *callee, CallKind kind);
void call_apply(const Isa *isa, Machine *machine, const Routine *callee);
void call_come_back(Pass *pass, const Step *step, bool same_frame);

/* switches.c: those that follow a table return whether they found a target. */
bool switch_follow_inline(Pass *pass, const Step *step, unsigned width, bool is_signed);
bool switch_follow_words(Pass *pass, const Step *step);
void switch_recognise_helper(Routine *routine);

/* seeds.c */
bool seed_agrees(const CfiRow *row, const Machine *machine);
void seed_entry(Analysis *analysis, Routine *routine);
bool seed_next_gap(Analysis *analysis, Routine *routine);

/* verdict.c */
void verdict_write(Analysis *analysis, Verdict *verdict);
