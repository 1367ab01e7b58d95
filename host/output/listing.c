#include "output/listing.h"

#define CONTEXT_LINES 3

static int compare_places(const void *left, const void *right)
{
    const Place *a = left, *b = right;
    if (a->function != b->function)
        return a->function < b->function ? -1 : 1;
    return a->file != b->file ? strcmp(a->file, b->file)
                              : (a->line > b->line) - (a->line < b->line);
}

static void clear_listing(void *listing)
{
    g_array_unref(((Listing *)listing)->rows);
}

/* Lines `from` to `to`, as far as the file has them and they are not there yet. */
static void add_text(Listing *listing, uint64_t from, uint64_t to)
{
    GArray *rows = listing->rows;
    uint64_t done = rows->len ? g_array_index(rows, LineTotal, rows->len - 1).place.line : 0;
    uint64_t count = listing->file && listing->file->lines ? listing->file->lines->count : 0;
    for (uint64_t line = MAX(from, done + 1); line <= MIN(to, count); line++) {
        LineTotal row = {.place = {listing->path, (uint32_t)line, listing->function}};
        g_array_append_val(rows, row);
    }
}

static void fill(Listing *listing, const Function *function, const LineTotal *costs, size_t count,
                 uint32_t whole_lines)
{
    uint64_t first = costs[0].place.line, last = costs[count - 1].place.line;
    if (function->file == listing->path && function->line)
        first = MIN(first, function->line);
    if (listing->file && listing->file->lines && last > listing->file->lines->count)
        listing->remark = "The file is shorter than the one that was compiled.";
    if (listing->file)
        last = source_file_function_end(listing->file, first, last);

    uint64_t reach = last - first < whole_lines ? whole_lines : CONTEXT_LINES, previous = first;
    for (size_t i = 0; i < count; i++) {
        uint64_t line = costs[i].place.line;
        add_text(listing, previous, MIN(previous + reach, line - 1));
        add_text(listing, line - MIN(reach, line - first), line - 1);
        g_array_append_val(listing->rows, costs[i]);
        previous = line;
    }
    add_text(listing, previous, MIN(previous + reach, last));
}

GArray *listings_new(View *view, SourceFiles *sources, const bool *wanted, uint32_t whole_lines)
{
    g_autoptr(GArray) totals = totals_by_line(view);
    g_array_sort(totals, compare_places);
    GArray *listings = g_array_new(FALSE, FALSE, sizeof(Listing));
    g_array_set_clear_func(listings, clear_listing);
    const LineTotal *lines = (const LineTotal *)totals->data;
    for (guint start = 0, end = 0; start < totals->len; start = end) {
        Place place = lines[start].place;
        while (end < totals->len && lines[end].place.function == place.function &&
               lines[end].place.file == place.file)
            end++;
        if (wanted && !wanted[place.function])
            continue;
        const SourceFile *file = sources ? source_files_get(sources, place.file) : NULL;
        Listing listing = {place.function, place.file, file,
                           file ? file->remark : "Source text was left out.",
                           g_array_new(FALSE, FALSE, sizeof(LineTotal))};
        fill(&listing, profile_function(view->profile, place.function), lines + start, end - start,
             whole_lines);
        g_array_append_val(listings, listing);
    }
    return listings;
}
