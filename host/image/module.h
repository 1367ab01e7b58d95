/* One separately linked program: an ELF, perhaps with its map, or a map with its objects. */
#pragma once

#include "image/debug.h"
#include "image/objects.h"

typedef struct {
    const char *path;
    Image *image; /* any of these three may be NULL */
    Map *map;
    Objects *objects;
    uint64_t shift; /* from the addresses in the files to those on the device */
    Names *names;

    SymbolTable *symbols; /* these on first use */
    Debug *debug;
    LinkedFunction *functions; /* one for each of symbols->functions */
} Module;

Module *module_new(const char *path);
void module_free(Module *module);

/* Addresses are the device's. Nothing can be added to a module after any of these. */

/* The function that covers `address`, or else the next one above it, or NULL. */
const Symbol *module_symbol_from(Module *module, uint64_t address);
const LinkedFunction *module_function(Module *module, const Symbol *symbol);

/* Appends the SourceFrames of `address`, which lies in `linked`. */
void module_frames(Module *module, const LinkedFunction *linked, uint64_t address, GArray *frames);

/* Clears the bit of `address` that selects an instruction set. */
uint64_t module_code_address(const Module *module, uint64_t address);
