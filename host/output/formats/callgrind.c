/* Callgrind's format, for KCachegrind and callgrind_annotate. Both take a function's inclusive cost
 * to be that of the calls into it, so a sample is given only to the outermost of recursive calls.
 */
#include <stdlib.h>

#include "base/progress.h"
#include "output/exporter.h"
#include "output/spool.h"
#include "profile/totals.h"

/* The cost of a line itself or, with a callee, of a call from it. */
typedef struct {
    Place place;
    FunctionId callee;
    Cost cost;
    uint64_t samples, calls;
} Entry;

typedef struct {
    View *view;
    Spool *spool;
    Rows entries;
    Rows files;  /* their ids are the format's abbreviations */
    bool *named; /* by FunctionId: its abbreviation is defined */
    Metric events[METRIC_COUNT];
    size_t event_count;
    /* Without stacks a call has no cost, and viewers would show that as its callee's total. */
    bool calls_are_event;
    uint64_t calls;
} Writer;

static Entry *entry_at(Writer *writer, Place place, FunctionId callee)
{
    return rows_ensure(&writer->entries, &(Entry){place, .callee = callee});
}

/* A function that starts some stacks and is called in others needs a caller for them all. */
static bool needs_root(View *view)
{
    enum {
        STARTS = 1,
        CALLED = 2
    };
    g_autofree uint8_t *uses = g_malloc0(view->profile->functions.count);
    for (size_t i = 0; i < view->context_count; i++) {
        Frames frames = view_frames(view, view->contexts[i]);
        for (size_t at = 0; at < frames.count; at++)
            if ((uses[frames.at[at].function] |= at ? CALLED : STARTS) == (STARTS | CALLED))
                return true;
    }
    return false;
}

static void add_samples(Writer *writer)
{
    View *view = writer->view;
    FunctionId root =
        needs_root(view) ? profile_add_function(view->profile, (Function){.name = "[all]"}) : 0;
    g_autofree ContextId *entered = g_new0(ContextId, view->profile->functions.count);
    g_auto(Progress) progress = progress_start("Adding up", view->context_count);
    for (size_t i = 0; i < view->context_count; i++) {
        progress_update(&progress, i);
        ContextId id = view->contexts[i];
        const Cost *cost = &profile_tally(view->profile, id)->cost;
        Frames frames = view_frames(view, id);
        Place caller = {.function = root};
        for (const Frame *frame = frames.at; frame < frames.at + frames.count; frame++) {
            if (caller.function) {
                Entry *call = entry_at(writer, caller, frame->function);
                call->samples += cost->count;
                if (entered[frame->function] != id)
                    cost_add(&call->cost, cost);
            }
            entered[frame->function] = id;
            caller = frame_place(frame);
        }
        cost_add(&entry_at(writer, caller, 0)->cost, cost);
    }
}

static void add_edges_and_arcs(Writer *writer)
{
    const View *view = writer->view;
    const Profile *profile = view->profile;
    for (uint32_t id = 1; id < profile->edges.count; id++) {
        const Edge *edge = profile_edge(profile, id);
        if (!view_selects_call(view, edge->caller, edge->callee))
            continue;
        /* Self costs are at the innermost functions too, so that the two add up. */
        Entry *call = entry_at(writer, site_place(profile, edge->caller),
                               site_place(profile, edge->callee).function);
        Cost cost = edge_cost(profile, edge);
        call->samples += cost.count;
        if (call->callee != call->place.function)
            cost_add(&call->cost, &cost);
    }
    for (uint32_t id = 1; id < profile->arcs.count; id++) {
        const Arc *arc = profile_arc(profile, id);
        FunctionId callee = profile_site_function(profile, arc->callee);
        const Function *function = profile_function(profile, callee);
        Place caller, entry = {function->file, (uint32_t)function->line, callee};
        if (!view_counts_arc(view, arc, &caller))
            continue;
        if (writer->calls_are_event) {
            entry_at(writer, entry, 0)->calls += arc->calls;
            writer->calls += arc->calls;
        } else if (arc->caller) {
            entry_at(writer, caller, callee)->calls += arc->calls;
        }
    }
}

static void write_file(Writer *writer, const char *key, const char *file)
{
    uint32_t next = writer->files.count, id = rows_intern(&writer->files, &file);
    spool_number(writer->spool, key, id);
    spool_text(writer->spool, id == next ? ") " : ")");
    spool_text(writer->spool, id != next ? "" : file && *file ? file : "???");
    spool_text(writer->spool, "\n");
}

static void write_function(Writer *writer, const char *file_key, const char *key, FunctionId id)
{
    const Function *function = profile_function(writer->view->profile, id);
    write_file(writer, file_key, function->file);
    spool_number(writer->spool, key, id);
    spool_text(writer->spool, writer->named[id] ? ")" : ") ");
    spool_text(writer->spool, writer->named[id] ? "" : function->name);
    spool_text(writer->spool, "\n");
    writer->named[id] = true;
}

static void write_cost(Writer *writer, const Cost *cost, uint64_t calls)
{
    for (size_t i = 0; i < writer->event_count; i++)
        spool_number(writer->spool, " ", cost_value(cost, writer->events[i]));
    if (writer->calls_are_event)
        spool_number(writer->spool, " ", calls);
    spool_text(writer->spool, "\n");
}

static void write_header(Writer *writer, const char *title)
{
    const View *view = writer->view;
    const Profile *profile = view->profile;
    /* Viewers sort by the first event. */
    const Metric order[] = {view->metric,        METRIC_TIME,   METRIC_SAMPLES,
                            METRIC_INSTRUCTIONS, METRIC_CYCLES, METRIC_EVENT};
    spool_text(writer->spool,
               "# callgrind format\nversion: 1\ncreator: firmprof " FIRMPROF_VERSION "\ncmd: ");
    spool_text(writer->spool, title);
    spool_text(writer->spool, "\npositions: line\nevents:");
    for (size_t i = 0; i < G_N_ELEMENTS(order); i++) {
        const char *unit = metric_unit(profile, order[i]);
        if (!unit || (i && order[i] == view->metric))
            continue;
        g_autofree char *name = g_strdup(order[i] == METRIC_SAMPLES ? "captures" : unit);
        g_strcanon(name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS, '_');
        name[0] = g_ascii_toupper(name[0]);
        spool_text(writer->spool, " ");
        spool_text(writer->spool, name);
        writer->events[writer->event_count++] = order[i];
    }
    spool_text(writer->spool, writer->calls_are_event ? " Calls\nsummary:" : "\nsummary:");
    write_cost(writer, &view->total, writer->calls);
}

static int compare_entries(const void *left, const void *right)
{
    const Entry *a = left, *b = right;
    if (a->place.function != b->place.function)
        return a->place.function < b->place.function ? -1 : 1;
    int files = g_strcmp0(a->place.file, b->place.file);
    if (files || a->place.line != b->place.line)
        return files ? files : a->place.line < b->place.line ? -1 : 1;
    return (a->callee > b->callee) - (a->callee < b->callee);
}

static void write_entries(Writer *writer)
{
    const Profile *profile = writer->view->profile;
    qsort(rows_at(&writer->entries, 1), writer->entries.count - 1, sizeof(Entry), compare_entries);
    FunctionId function = 0;
    const char *file = NULL;
    for (uint32_t id = 1; id < writer->entries.count; id++) {
        const Entry *entry = rows_at(&writer->entries, id);
        bool opens = entry->place.function != function || entry->place.file != file;
        if (entry->place.function != function) {
            function = entry->place.function;
            file = profile_function(profile, function)->file;
            write_function(writer, "\nfl=(", "fn=(", function);
        }
        if (entry->place.file && entry->place.file != file)
            write_file(writer, "fi=(", file = entry->place.file);
        if (entry->callee && opens) {
            /* callgrind_annotate stumbles over a file that has calls and no cost of its own. */
            spool_decimal(writer->spool, entry->place.line);
            write_cost(writer, &(Cost){0}, 0);
        }
        if (entry->callee) {
            /* A count of 0 would turn the call's cost into self cost. */
            uint64_t calls = profile->arcs.count > 1 ? entry->calls : entry->samples;
            write_function(writer, "cfi=(", "cfn=(", entry->callee);
            spool_number(writer->spool, "calls=", MAX(calls, 1));
            spool_number(writer->spool, " ", profile_function(profile, entry->callee)->line);
            spool_text(writer->spool, "\n");
        }
        spool_decimal(writer->spool, entry->place.line);
        write_cost(writer, &entry->cost, entry->calls);
    }
}

static bool write_callgrind(View *view, const ExportOptions *options, FILE *out, GError **error)
{
    if (!view_require_samples(view, error))
        return false;
    g_autoptr(Spool) spool = spool_new(out);
    Writer writer = {view, spool,
                     rows_new(sizeof(Entry), offsetof(Entry, callee) + sizeof(FunctionId)),
                     .files = rows_new(sizeof(char *), sizeof(char *)),
                     .calls_are_event = view->profile->arcs.count > 1 && !view->walked.count};
    add_samples(&writer);
    add_edges_and_arcs(&writer);
    writer.named = g_new0(bool, view->profile->functions.count);
    write_header(&writer, options->title);
    write_entries(&writer);
    rows_clear(&writer.entries);
    rows_clear(&writer.files);
    g_free(writer.named);
    return true;
}

const Exporter exporter_callgrind = {"callgrind", .write = write_callgrind};
