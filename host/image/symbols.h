/* An ELF's symbol table, sorted out into functions, names and mapping symbols. */
#pragma once

#include <gelf.h>

#include "image/image.h"

/* A defined symbol as the file has it. In an object file its address is an offset in `section`. */
typedef struct {
    Symbol symbol;
    const char *section; /* NULL if absolute */
    uint64_t section_end;
    bool in_code, weak, data;
} SymbolEntry;

typedef struct {
    GArray *entries;   /* SymbolEntry, in the file's order */
    GArray *functions; /* Symbol, as Image describes them */
    GArray *function_spans;
    GArray *mappings;
    GArray *mapping_spans; /* their values are kinds */
    GHashTable *by_name;   /* built on first use */
} SymbolTable;

/* Whether bit 0 of a code address selects an instruction set: Thumb, MIPS16 or microMIPS. */
static inline bool symbols_has_mode_bit(unsigned machine)
{
    return machine == EM_ARM || machine == EM_MIPS;
}

SymbolTable *symbols_new(void);
void symbols_free(SymbolTable *table);

/* Appends the entries and mapping symbols of `elf`. */
void symbols_read(SymbolTable *table, Elf *elf, unsigned machine);

/* Derives the functions from the entries. */
void symbols_index(SymbolTable *table);

const Symbol *symbols_function_at(const SymbolTable *table, uint64_t address);
const Symbol *symbols_named(SymbolTable *table, const char *name);
char symbols_mapping_at(const SymbolTable *table, uint64_t address);
