#include <inttypes.h>

#include "cli/annotate/annotate.h"

#define WHOLE_ROUTINE_INSTRUCTIONS 120
#define CONTEXT_INSTRUCTIONS 2

/* An address with cost. That of a call lies within its instruction. */
typedef struct {
    uint64_t address;
    RoutineId routine;
    FunctionId holder; /* the routine's function */
    Place place;       /* in the annotated function */
    ContextId stamp;
    Cost self, total;
} Spot;

static int compare_spots(const void *left, const void *right)
{
    const Spot *a = left, *b = right;
    if (a->routine != b->routine)
        return a->routine < b->routine ? -1 : 1;
    return (a->address > b->address) - (a->address < b->address);
}

static void add_spots(Rows *spots, View *view, ContextId context, FunctionId function)
{
    const Cost *cost = &profile_tally(view->profile, context)->cost;
    Frames frames = view_frames(view, context);
    for (size_t i = 0; i < frames.count; i++) {
        const Frame *frame = &frames.at[i];
        const Site *site = profile_site(view->profile, frame->site);
        if (frame->function != function || site->kind == SITE_NAMED || !site->routine)
            continue;
        Spot *spot = rows_ensure(
            spots, &(Spot){site->address - (site->kind == SITE_RETURN), site->routine,
                           .holder = profile_site_function(view->profile, frame->site)});
        if (spot->stamp != context)
            cost_add(&spot->total, cost);
        if (i + 1 == frames.count)
            cost_add(&spot->self, cost);
        spot->stamp = context;
        spot->place = frame_place(frame);
    }
}

static void add_row(const View *view, Grid *grid, const Spot *spot, const char *text)
{
    Words address;
    g_snprintf(address.text, sizeof address.text, "%08" PRIx64, spot->address);
    annotate_costs(view, grid, &spot->self, &spot->total);
    grid_cell(grid, "Line", spot->place.line ? words_count(spot->place.line) : (Words){""});
    grid_cell(grid, "Address", address);
    grid_plain(grid, "Instruction", text);
}

/* A Spot for each instruction. */
static Spot *gather(const GArray *code, const Spot *spots, size_t count)
{
    Spot *rows = g_new0(Spot, code->len);
    for (guint i = 0; i < code->len; i++) {
        rows[i].address = g_array_index(code, Instruction, i).address;
        uint64_t end =
            i + 1 < code->len ? g_array_index(code, Instruction, i + 1).address : UINT64_MAX;
        for (; count && spots->address < end; spots++, count--) {
            cost_add(&rows[i].self, &spots->self);
            cost_add(&rows[i].total, &spots->total);
            rows[i].place = spots->place;
        }
    }
    return rows;
}

static void add_code(const View *view, Grid *grid, const GArray *code, const Spot *rows, bool whole)
{
    for (guint i = 0, next = 0; i < code->len; i++) {
        bool shown = whole;
        for (guint near = i - MIN(i, CONTEXT_INSTRUCTIONS);
             near <= i + CONTEXT_INSTRUCTIONS && near < code->len; near++)
            shown |= rows[near].total.count > 0;
        if (!shown)
            continue;
        if (i != next)
            grid_gap(grid);
        add_row(view, grid, &rows[i], g_array_index(code, Instruction, i).text);
        next = i + 1;
    }
}

static void print_routine(const Annotation *annotation, const Spot *spots, size_t count,
                          const GArray *code, bool inlined)
{
    const View *view = annotation->view;
    g_autoptr(Grid) grid = grid_new();
    if (code) {
        g_autofree Spot *rows = gather(code, spots, count);
        add_code(view, grid, code, rows,
                 annotation->whole || (!inlined && code->len <= WHOLE_ROUTINE_INSTRUCTIONS));
    }
    for (size_t i = 0; !code && i < count; i++)
        add_row(view, grid, &spots[i], "");
    grid_print(grid, annotation->out, terminal_width(annotation->out));
}

bool annotate_instructions(const Annotation *annotation, FunctionId function, GError **error)
{
    View *view = annotation->view;
    Rows rows = rows_new(sizeof(Spot), offsetof(Spot, place));
    for (size_t i = 0; i < view->context_count; i++)
        add_spots(&rows, view, view->contexts[i], function);
    size_t count = rows.count - 1;
    g_autofree Spot *spots = g_memdup2(rows_at(&rows, 1), count * sizeof(Spot));
    rows_clear(&rows);
    if (!count) {
        fputs("\nThe input has no addresses for this function, so no instructions.\n",
              annotation->out);
        return true;
    }

    qsort(spots, count, sizeof *spots, compare_spots);
    for (size_t start = 0, end = 0; start < count; start = end) {
        while (end < count && spots[end].routine == spots[start].routine)
            end++;
        const Routine *routine = profile_routine(view->profile, spots[start].routine);
        bool inlined = spots[start].holder != function;
        g_autoptr(GError) cause = NULL;
        g_autoptr(GArray) code = annotate_disassemble(annotation, routine, &cause);
        if (!code && annotation->objdump)
            return fail(error, "%s", cause->message);
        const char *name = inlined || !routine->linkage_name
                               ? profile_function(view->profile, spots[start].holder)->name
                               : routine->linkage_name;
        fprintf(annotation->out, "\nInstructions %s %s\n", inlined ? "inlined into" : "of", name);
        if (!code)
            fprintf(annotation->out, "  Addresses only: %s.\n", cause->message);
        print_routine(annotation, spots + start, end - start, code, inlined);
    }
    return true;
}
