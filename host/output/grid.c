#include "output/grid.h"

#include <sys/ioctl.h>

#define SHORTEST_TEXT 24
#define GAP '\n'

typedef struct {
    size_t width;
    size_t space; /* before it: a margin stays close to the share that it belongs to */
} Column;

struct Grid {
    GString *titles, *cells; /* each ends with a NUL, and a GAP may stand between rows */
    GArray *columns;
    size_t column;
};

Grid *grid_new(void)
{
    Grid *grid = g_new(Grid, 1);
    *grid = (Grid){g_string_new(NULL), g_string_new(NULL),
                   g_array_new(FALSE, FALSE, sizeof(Column)), 0};
    return grid;
}

void grid_free(Grid *grid)
{
    g_string_free(grid->titles, TRUE);
    g_string_free(grid->cells, TRUE);
    g_array_unref(grid->columns);
    g_free(grid);
}

typedef struct {
    size_t bytes, characters;
} Extent;

static inline Extent measure(const char *text)
{
    Extent extent = {0};
    for (; text[extent.bytes]; extent.bytes++)
        extent.characters += (text[extent.bytes] & 0xC0) != 0x80;
    return extent;
}

static void add(Grid *grid, const char *title, const char *text, size_t bytes)
{
    if (grid->column == grid->columns->len) {
        g_string_append_len(grid->titles, title, (gssize)strlen(title) + 1);
        g_array_append_vals(grid->columns, &(Column){measure(title).characters, *title ? 2 : 1}, 1);
    }
    g_string_append_len(grid->cells, text, (gssize)bytes + 1);
}

void grid_cell(Grid *grid, const char *title, Words cell)
{
    Extent extent = measure(cell.text);
    add(grid, title, cell.text, extent.bytes);
    Column *column = &g_array_index(grid->columns, Column, grid->column++);
    column->width = MAX(column->width, extent.characters);
}

void grid_prefix(Grid *grid, const char *text)
{
    g_string_append(grid->cells, text);
}

void grid_plain(Grid *grid, const char *title, const char *text)
{
    add(grid, title, text, strlen(text));
    grid->column = 0;
}

void grid_text(Grid *grid, const char *title, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    grid_plain(grid, title, text);
}

void grid_gap(Grid *grid)
{
    if (grid->cells->len)
        g_string_append_c(grid->cells, GAP);
}

/* Cuts from the middle, since a C++ name's two ends say the most. */
static void print_fitted(const char *text, glong room, FILE *out)
{
    glong length = g_utf8_strlen(text, -1), tail = room / 3;
    if (length > room) {
        fwrite(text, 1, (size_t)(g_utf8_offset_to_pointer(text, room - tail - 1) - text), out);
        fputs("…", out);
        text = g_utf8_offset_to_pointer(text, length - tail);
    }
    fputs(text, out);
}

/* Returns what follows the row's cells. */
static const char *print_row(const Grid *grid, const char *cell, FILE *out, size_t width)
{
    glong used = 2;
    for (guint i = 0; i + 1 < grid->columns->len; i++) {
        const Column *column = &g_array_index(grid->columns, Column, i);
        size_t span = column->space + column->width;
        for (size_t pad = measure(cell).characters; pad < span; pad++)
            putc_unlocked(' ', out);
        for (; *cell; cell++)
            putc_unlocked(*cell, out);
        cell++;
        used += (glong)span;
    }
    putc_unlocked(' ', out);
    putc_unlocked(' ', out);
    if (width)
        print_fitted(cell, MAX((glong)width - used, SHORTEST_TEXT), out);
    else
        fputs(cell, out);
    putc_unlocked('\n', out);
    return cell + strlen(cell) + 1;
}

void grid_print(const Grid *grid, FILE *out, size_t width)
{
    if (!grid->cells->len)
        return;
    print_row(grid, grid->titles->str, out, width);
    for (const char *at = grid->cells->str; at < grid->cells->str + grid->cells->len;) {
        if (*at == GAP)
            fputc(*at++, out);
        else
            at = print_row(grid, at, out, width);
    }
}

size_t terminal_width(FILE *out)
{
    struct winsize size;
    return ioctl(fileno(out), TIOCGWINSZ, &size) ? 0 : size.ws_col;
}
