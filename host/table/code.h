/* An image's code, with what its symbols say about each code unit. */
#pragma once

#include "common/table.h"
#include "table/isa/isa.h"

enum {
    UNIT_DATA = 1,      /* never executed: a literal pool, a jump table or fill */
    UNIT_SYMBOL = 2,    /* a function or an assembly label starts here, */
    UNIT_FUNCTION = 4,  /* and is marked as a function */
    UNIT_IN_SYMBOL = 8, /* within a symbol that is surely code */
};

/* A section that holds code. */
typedef struct {
    uint32_t start, size;
    const uint8_t *bytes;
    uint8_t *units;
} Area;

typedef struct {
    const Image *image;
    enum firmprof_cpu cpu;
    const Isa *isa; /* NULL if the CPU has no decoder */
    unsigned shift;
    uint8_t starts; /* a bit for each value of an instruction's address modulo 4, mode included */
    bool zcmp;
    GArray *areas; /* Area, by address, disjoint */
    const Area *largest;
} Code;

/* `block` is where the table itself lies. */
Code *code_new(const Image *image, enum firmprof_cpu cpu, struct firmprof_range block);
void code_free(Code *code);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Code, code_free)

const Area *code_find_area(const Code *code, uint32_t address);

static inline const Area *code_area_at(const Code *code, uint32_t address)
{
    const Area *largest = code->largest;
    return largest && address - largest->start < largest->size ? largest
                                                               : code_find_area(code, address);
}

static inline uint8_t *code_unit(const Code *code, const Area *area, uint32_t address)
{
    return &area->units[(address - area->start) >> code->shift];
}

/* UNIT_DATA outside every area, and for an address at which no instruction can start. */
static inline uint8_t code_flags(const Code *code, uint32_t address)
{
    const Area *area = code_area_at(code, address);
    return area && bit(code->starts, address % 4) ? *code_unit(code, area, address) : UNIT_DATA;
}

/* 1 for a Thumb address. */
static inline uint32_t code_mode(const Code *code, uint32_t address)
{
    return code->isa && code->isa->has_modes ? address & 1 : 0;
}

/* `address` with the mode bit that the mapping symbols give it, or else `usual`. */
uint32_t code_with_mode(const Code *code, uint32_t address, uint32_t usual);

/* The size of the instruction at `address` if it does nothing, else 0. */
unsigned code_padding_at(const Code *code, uint32_t address);
