#include "output/html/packed.h"

#include "base/progress.h"
#include "base/varint.h"
#include "output/owners.h"
#include "profile/tree.h"

/* To keep within this many, a page holds sums over slices of time, as fine as will fit. */
#define MAX_MOMENTS 2000000
#define FEWEST_SLICES 100
#define MOST_SLICES 20000

/* A stack by line: its innermost frame, and the step of its callers. */
typedef struct {
    uint32_t parent;
    uint32_t line; /* a row of the listings, or FUNCTION_WITHOUT_LINE with a FunctionId */
    uint32_t node; /* of the tree */
} Step;
#define FUNCTION_WITHOUT_LINE 0x80000000u

typedef enum {
    ACTIVITY_IDLE,
    ACTIVITY_BUSY,
    ACTIVITY_WAITING,
} Activity;

/* The contexts that a page does not tell apart. */
typedef struct {
    uint32_t step, owner, core, activity;
    Cost pending; /* in the slice that is being merged */
} Kind;

typedef struct {
    View *view;
    Tree *tree;
    Rows lines, steps, kinds;
    uint32_t *kind_of; /* by ContextId */
} Tables;

static Rows number_lines(const GArray *listings)
{
    Rows lines = rows_new(sizeof(Place), sizeof(Place));
    for (guint i = 0; i < listings->len; i++) {
        const GArray *rows = g_array_index(listings, Listing, i).rows;
        for (guint row = 0; row < rows->len; row++)
            rows_intern(&lines, &g_array_index(rows, LineTotal, row).place);
    }
    return lines;
}

static uint32_t add_steps(Tables *tables, Frames frames)
{
    uint32_t id = 0;
    for (const Frame *frame = frames.at; frame < frames.at + frames.count; frame++) {
        Place place = frame_place(frame);
        uint32_t line = rows_find(&tables->lines, &place);
        uint32_t above = ((Step *)rows_at(&tables->steps, id))->node;
        id = rows_intern(&tables->steps,
                         (uint32_t[]){id, line ? line : FUNCTION_WITHOUT_LINE | frame->function});
        Step *step = rows_at(&tables->steps, id);
        if (!step->node)
            step->node = rows_intern(&tables->tree->nodes, (uint32_t[]){above, frame->function});
    }
    return id;
}

static void classify(Tables *tables, Rows *owners)
{
    View *view = tables->view;
    g_auto(Progress) progress = progress_start("Packing", view->context_count);
    for (size_t i = 0; i < view->context_count; i++) {
        ContextId id = view->contexts[i];
        const Owner *owner = owners_add_thread(owners, view, id);
        const Context *context = &profile_tally(view->profile, id)->context;
        Kind kind = {.step = add_steps(tables, view_frames(view, id)),
                     .owner = rows_find(owners, owner),
                     .core = context->core,
                     .activity = context->state == STATE_WAITING ? ACTIVITY_WAITING
                                 : view_is_busy(view, id)        ? ACTIVITY_BUSY
                                                                 : ACTIVITY_IDLE};
        tables->kind_of[id] = rows_intern(&tables->kinds, &kind);
        progress_update(&progress, i);
    }
}

static void put(GString *bytes, const uint32_t *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        varint_append(bytes, numbers[i]);
}

static void put_tables(GString *bytes, const Tables *tables)
{
    varint_append(bytes, tables->tree->nodes.count);
    for (uint32_t id = 0; id < tables->tree->nodes.count; id++) {
        const TreeNode *node = tree_node(tables->tree, id);
        put(bytes,
            (uint32_t[]){node->parent, node->function, node->first_child, node->next_sibling}, 4);
    }
    varint_append(bytes, tables->steps.count);
    for (uint32_t id = 0; id < tables->steps.count; id++) {
        const Step *step = rows_at(&tables->steps, id);
        uint32_t line = step->line & FUNCTION_WITHOUT_LINE ? 0 : step->line;
        put(bytes, (uint32_t[]){step->parent, line, step->node}, 3);
    }
    varint_append(bytes, tables->kinds.count);
    for (uint32_t id = 0; id < tables->kinds.count; id++) {
        const Kind *kind = rows_at(&tables->kinds, id);
        put(bytes, (uint32_t[]){kind->step, kind->owner, kind->core, kind->activity}, 4);
    }
}

typedef struct {
    Timeline timeline;
    uint64_t count;
    GArray *waiting; /* the kinds with pending cost */
} Moments;

static void append(Moments *moments, const Moment *moment)
{
    timeline_append(&moments->timeline, moment);
    moments->count++;
}

static void end_slice(Moments *moments, Rows *kinds, uint64_t time)
{
    for (guint i = 0; i < moments->waiting->len; i++) {
        uint32_t id = g_array_index(moments->waiting, uint32_t, i);
        Cost *cost = &((Kind *)rows_at(kinds, id))->pending;
        append(moments, &(Moment){MOMENT_SAMPLE, id, time, cost->count, cost->weight, cost->cycles,
                                  cost->instructions, cost->event});
        *cost = (Cost){0};
    }
    g_array_set_size(moments->waiting, 0);
}

/* In the timeline's own encoding, with kinds in place of contexts. Puts nothing if there would be
 * more than `most`. */
static bool put_moments(GString *bytes, Tables *tables, uint64_t slice, uint64_t most)
{
    const View *view = tables->view;
    const Facts *facts = &view->profile->facts;
    Moments moments = {{g_string_new(NULL), 0}, 0, g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    uint64_t slice_end = slice;
    TimelineReader reader = timeline_read(&view->profile->timeline);
    for (Moment moment; moments.count <= most && timeline_next(&reader, &moment);) {
        bool sample = moment.kind == MOMENT_SAMPLE;
        if (sample && !view_selects(view, moment.context))
            continue;
        moment.context = sample ? tables->kind_of[moment.context] : 0;
        if (!sample || (facts->timed && !slice)) {
            append(&moments, &moment);
            continue;
        }
        if (slice && moment.time > slice_end) {
            end_slice(&moments, &tables->kinds, slice_end);
            slice_end = ((moment.time - 1) / slice + 1) * slice;
        }
        Kind *kind = rows_at(&tables->kinds, moment.context);
        if (!kind->pending.count)
            g_array_append_val(moments.waiting, moment.context);
        Cost cost = moment_cost(&moment);
        cost_add(&kind->pending, &cost);
    }
    end_slice(&moments, &tables->kinds, slice_end);

    if (moments.count <= most) {
        varint_append(bytes, moments.count);
        g_string_append_len(bytes, moments.timeline.bytes->str,
                            (gssize)moments.timeline.bytes->len);
    }
    g_string_free(moments.timeline.bytes, TRUE);
    g_array_unref(moments.waiting);
    return moments.count <= most;
}

Packed packed_new(View *view, const GArray *listings)
{
    const Profile *profile = view->profile;
    g_autoptr(Tree) tree = tree_new(view, TREE_BY_COST);
    g_autofree uint32_t *kind_of = g_new0(uint32_t, profile->tallies.count);
    Tables tables = {view,
                     tree,
                     number_lines(listings),
                     rows_new(sizeof(Step), offsetof(Step, node)),
                     rows_new(sizeof(Kind), offsetof(Kind, pending)),
                     kind_of};
    Packed packed = {g_string_new(NULL), owners_new(), 0};
    classify(&tables, &packed.owners);
    put_tables(packed.bytes, &tables);
    uint64_t slices = MOST_SLICES, most = profile->facts.timed ? MAX_MOMENTS : UINT64_MAX;
    for (; !put_moments(packed.bytes, &tables, packed.slice, most); slices /= 4) {
        packed.slice = profile->facts.duration / slices + 1;
        most = slices > FEWEST_SLICES ? most : UINT64_MAX;
    }
    rows_clear(&tables.lines);
    rows_clear(&tables.steps);
    rows_clear(&tables.kinds);
    return packed;
}

void packed_clear(Packed *packed)
{
    g_string_free(packed->bytes, TRUE);
    rows_clear(&packed->owners);
}
