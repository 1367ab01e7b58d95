#include "output/grid.h"

#include <sys/ioctl.h>

#define SHORTEST_TEXT 24

struct Grid {
    GPtrArray *titles;
    GPtrArray *cells; /* row after row; NULL is a gap */
    GArray *widths;
    GStringChunk *storage;
    size_t column;
};

Grid *grid_new(void)
{
    Grid *grid = g_new(Grid, 1);
    *grid = (Grid){g_ptr_array_new(), g_ptr_array_new(), g_array_new(FALSE, TRUE, sizeof(glong)),
                   g_string_chunk_new(4096), 0};
    return grid;
}

void grid_free(Grid *grid)
{
    g_ptr_array_unref(grid->titles);
    g_ptr_array_unref(grid->cells);
    g_array_unref(grid->widths);
    g_string_chunk_free(grid->storage);
    g_free(grid);
}

static void add(Grid *grid, const char *title, const char *text)
{
    if (grid->column == grid->titles->len) {
        glong width = g_utf8_strlen(title, -1);
        g_ptr_array_add(grid->titles, g_string_chunk_insert(grid->storage, title));
        g_array_append_val(grid->widths, width);
    }
    g_ptr_array_add(grid->cells, g_string_chunk_insert(grid->storage, text));
}

void grid_cell(Grid *grid, const char *title, Words cell)
{
    add(grid, title, cell.text);
    glong *width = &g_array_index(grid->widths, glong, grid->column++);
    *width = MAX(*width, g_utf8_strlen(cell.text, -1));
}

void grid_plain(Grid *grid, const char *title, const char *text)
{
    add(grid, title, text);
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
        g_ptr_array_add(grid->cells, NULL);
}

/* Cuts from the middle, since a C++ name's two ends say the most. */
static void append_fitted(GString *line, const char *text, glong room)
{
    glong length = g_utf8_strlen(text, -1), tail = room / 3;
    if (length <= room) {
        g_string_append(line, text);
        return;
    }
    g_string_append_len(line, text, g_utf8_offset_to_pointer(text, room - tail - 1) - text);
    g_string_append(line, "…");
    g_string_append(line, g_utf8_offset_to_pointer(text, length - tail));
}

static void print_row(const Grid *grid, void *const *cells, GString *line, FILE *out, size_t width)
{
    guint last = grid->titles->len - 1;
    glong used = 2;
    g_string_truncate(line, 0);
    for (guint column = 0; column < last; column++) {
        /* A margin stays close to the share that it belongs to. */
        glong span = g_array_index(grid->widths, glong, column) +
                     (*(const char *)grid->titles->pdata[column] ? 2 : 1);
        for (glong pad = g_utf8_strlen(cells[column], -1); pad < span; pad++)
            g_string_append_c(line, ' ');
        g_string_append(line, cells[column]);
        used += span;
    }
    g_string_append(line, "  ");
    if (width)
        append_fitted(line, cells[last], MAX((glong)width - used, SHORTEST_TEXT));
    else
        g_string_append(line, cells[last]);
    g_string_append_c(line, '\n');
    fwrite(line->str, 1, line->len, out);
}

void grid_print(const Grid *grid, FILE *out, size_t width)
{
    if (!grid->cells->len)
        return;
    g_autoptr(GString) line = g_string_new(NULL);
    print_row(grid, grid->titles->pdata, line, out, width);
    for (guint at = 0; at < grid->cells->len;) {
        if (grid->cells->pdata[at]) {
            print_row(grid, grid->cells->pdata + at, line, out, width);
            at += grid->titles->len;
        } else {
            fputc('\n', out);
            at++;
        }
    }
}

size_t terminal_width(FILE *out)
{
    struct winsize size;
    return ioctl(fileno(out), TIOCGWINSZ, &size) ? 0 : size.ws_col;
}
