/* DWARF 2 to 5 line programs, one sequence of rows at a time. libdw merges a unit's sequences by
 * address, after which the rows of discarded code, linked at 0, cannot be told from live ones. */
#pragma once

#include <glib.h>

#include "base/cursor.h"

typedef struct {
    Cursor lines, strings, line_strings; /* .debug_line, .debug_str, .debug_line_str */
    bool big_endian;
} LineSections;

typedef struct {
    const LineSections *sections;
    unsigned version, offset_size, instruction_size, line_range, opcode_base;
    int line_base;
    const uint8_t *operand_counts;
    Cursor tables, code;
} LineProgram;

typedef struct {
    uint64_t address;
    uint32_t file, line;
} LineRow;

typedef struct {
    Cursor code; /* from its first opcode */
    uint64_t low, high;
    uint32_t first_line;
} LineSequence;

/* Reads the header at `offset` in .debug_line. */
bool line_program_open(LineProgram *program, const LineSections *sections, uint64_t offset);

/* Paths by file number, some NULL. `directory` is where the compiler ran, or NULL. */
GPtrArray *line_program_files(const LineProgram *program, const char *directory);

/* Runs the next sequence of `code`, and unless `rows` is NULL fills it with LineRow by address. */
bool line_program_next_sequence(const LineProgram *program, Cursor *code, LineSequence *sequence,
                                GArray *rows);

/* The last row at or below `address`, or NULL. */
const LineRow *line_program_row_at(const GArray *rows, uint64_t address);
