/* A table for a terminal: numbers aligned to the right, then a last column of text. */
#pragma once

#include <glib.h>
#include <stdio.h>

#include "output/words.h"

typedef struct Grid Grid;

Grid *grid_new(void);
void grid_free(Grid *grid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grid, grid_free)

/* Rows are given cell by cell, and the first names the columns: every row has the same titles. */
void grid_cell(Grid *grid, const char *title, Words cell);

/* Ends the row with its text. */
void grid_text(Grid *grid, const char *title, const char *format, ...) G_GNUC_PRINTF(3, 4);
void grid_plain(Grid *grid, const char *title, const char *text);

/* Starts the text that will end this row. */
void grid_prefix(Grid *grid, const char *text);

/* Leaves a blank line before the next row. */
void grid_gap(Grid *grid);

/* Shortens texts to fit `width` columns, unless that is 0. */
void grid_print(const Grid *grid, FILE *out, size_t width);

/* The columns of the terminal that `out` is, or 0 if it is none. */
size_t terminal_width(FILE *out);
