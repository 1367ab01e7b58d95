/* Follows each core from block to block, and keeps the call stack of each thread and handler. */
#pragma once

#include "cpu.h"

typedef struct {
    uint32_t address;
    uint32_t function; /* the entry of the function that it is in */
} Instruction;

/* One of QEMU's translation blocks: only its last instruction can branch. */
typedef struct {
    uint32_t length;
    uint32_t last_encoding;
    Decoded last; /* its size is 0 until the block has run */
    bool is_vector;
    uint32_t logged; /* instructions whose first execution is in the log */
    uint64_t *runs;  /* runs[n]: how often it stopped after n instructions */
    Instruction instructions[];
} Block;

typedef struct {
    uint32_t address; /* where the call returns to */
    uint32_t sp;      /* as the callee got it */
    uint32_t caller;
} Call;

typedef struct {
    uint32_t core, sequence;
    uint64_t instructions; /* from the vector to the return */
    uint32_t stack_bytes;  /* the deepest that the handler was seen to go below its entry */
} Sample;

/* A thread or one activation of a handler. */
typedef struct {
    GArray *calls; /* Call, outermost first */
    Instruction last;
    Decoded last_decoded;
    uint32_t sp;        /* at the start of its latest block */
    uint32_t low, high; /* the range of its calls' stack pointers */
    GArray *waiting;    /* Sample: its PC is known only once it goes on */
    uint32_t thread;    /* threads are numbered as they appear */

    bool is_handler, is_sampler;
    uint32_t entry, entry_sp, exception;
    uint64_t entered;
    Sample sample;
} Context;

/* QEMU adds one before every instruction, of whichever core. */
extern uint64_t core_instructions;

void core_set_sampler(uint32_t address);
void core_run_block(unsigned index, void *block);

/* Accounts for the block that ran last. */
void core_finish(void);
