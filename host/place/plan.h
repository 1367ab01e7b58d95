/* Which code to move into fast RAM. */
#pragma once

#include <stdio.h>

#include "image/pieces.h"
#include "profile/view.h"

/* The ld fragment puts these around what it moves, so that a later profile can choose afresh. */
#define PLACED_START "__firmprof_placed_start"
#define PLACED_END "__firmprof_placed_end"

typedef struct Plan Plan;

/* A kind of linker fragment. */
typedef struct {
    const char *name;
    bool needs_map;
    bool copied_by_start_up; /* and not by a boot loader */
    /* How the fragment names `piece`, or NULL if it cannot. Pieces with one selector move together.
     * `namesakes` are the Pieces that have its section's name, itself included. */
    char *(*select)(const Image *image, const Piece *piece, const GPtrArray *namesakes);
    void (*write)(const Plan *plan, FILE *out);
} Fragment;

extern const Fragment fragment_ld, fragment_esp_idf;

typedef struct {
    View *view;
    const Image *image;
    const Map *map; /* may be NULL */
    const Fragment *fragment;
    uint64_t budget;
    char **excluded, **after_copy; /* patterns of functions; either may be NULL */
} PlaceRequest;

/* Code that moves as one, or some that cannot move. */
typedef struct {
    char *selector;     /* NULL if it has none */
    GPtrArray *pieces;  /* Piece */
    const char *name;   /* of its dearest function */
    unsigned functions; /* that have samples */
    Cost cost;
    uint64_t bytes;       /* with padding and literals */
    const char *obstacle; /* why it stays, or NULL if it moves */
} Unit;

struct Plan {
    PlaceRequest request;
    GArray *pieces;
    GPtrArray *units; /* Unit: those with samples, dearest first */
    Cost work;        /* busy samples, less the profiler's own */
    Cost covered;
    uint64_t bytes; /* at most, with veneers */
};

Plan *plan_new(const PlaceRequest *request);
void plan_free(Plan *plan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plan, plan_free)

/* The share covered, and what moves and what stays, in lines that each start with `prefix`. They
 * are ASCII and cannot end a comment. */
void plan_describe(const Plan *plan, const char *prefix, FILE *out);
