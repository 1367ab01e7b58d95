/* The functions of one compilation unit, and the calls inlined in them, by address. */
#pragma once

#include "image/entries.h"
#include "image/modules.h"

typedef struct {
    void *entry;                    /* for dwarf_die_addr_die */
    const SourceFunction *function; /* left NULL, for the user to fill */
    uint32_t caller;                /* how many places back the scope it was inlined in is, or 0 */
    uint32_t call_file, call_line;
} Scope;

typedef struct {
    GArray *scopes, *spans;
    /* The name in the symbol table of each C++ function that has code of its own, by the address
     * of its origin entry: GCC gives a static function no linkage name in DWARF. */
    GHashTable *symbol_names;
} Scopes;

/* Leaves out code that the linker discarded. */
Scopes *scopes_read(const Image *image, Dwarf_Die *unit);
void scopes_free(Scopes *scopes);

/* The innermost scope that covers `address`, or NULL. */
Scope *scopes_find(const Scopes *scopes, uint64_t address);

/* The function in which `scope` lies, after all inlining. */
Scope *scopes_outermost(Scope *scope);

/* Replaces `entry` with the abstract function of which it is an inlined or a cloned copy. */
void scopes_origin(Dwarf_Die *entry);
