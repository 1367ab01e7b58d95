#include "profile/profile.h"

#include "base/text.h"

struct Strings {
    GHashTable *copies; /* any text seen, to its printable copy */
    GStringChunk *storage;
    GHashTable *named_sites; /* a name without a file, to its SiteId */
};

#define ROWS_KEYED_TO(Type, last)                                                                  \
    rows_new(sizeof(Type), offsetof(Type, last) + sizeof(((Type *)0)->last))

Profile *profile_new(void)
{
    Profile *profile = g_new0(Profile, 1);
    profile->functions = ROWS_KEYED_TO(Function, line);
    profile->routines = ROWS_KEYED_TO(Routine, size);
    profile->positions = ROWS_KEYED_TO(Position, outer);
    profile->sites = ROWS_KEYED_TO(Site, routine);
    profile->stacks = rows_new_tree(sizeof(Stack));
    profile->tasks = ROWS_KEYED_TO(Task, generation);
    profile->tallies = ROWS_KEYED_TO(Tally, context);
    profile->edges = ROWS_KEYED_TO(Edge, callee);
    profile->arcs = ROWS_KEYED_TO(Arc, callee);
    profile->buckets = ROWS_KEYED_TO(Bucket, high);
    profile->counter_runs = ROWS_KEYED_TO(CounterRun, serial);
    profile->notes = rows_new(sizeof(char *), sizeof(char *));
    profile->timeline.bytes = g_string_new(NULL);
    profile->strings = g_new(struct Strings, 1);
    *profile->strings =
        (struct Strings){g_hash_table_new(g_str_hash, g_str_equal), g_string_chunk_new(1 << 16),
                         g_hash_table_new(g_str_hash, g_str_equal)};
    return profile;
}

void profile_free(Profile *profile)
{
    if (!profile)
        return;
    Rows *tables[] = {&profile->functions, &profile->routines,     &profile->positions,
                      &profile->sites,     &profile->stacks,       &profile->tasks,
                      &profile->tallies,   &profile->edges,        &profile->arcs,
                      &profile->buckets,   &profile->counter_runs, &profile->notes};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        rows_clear(tables[i]);
    g_string_free(profile->timeline.bytes, TRUE);
    g_hash_table_unref(profile->strings->copies);
    g_hash_table_unref(profile->strings->named_sites);
    g_string_chunk_free(profile->strings->storage);
    g_free(profile->strings);
    g_free(profile);
}

static bool is_plain_ascii(const char *text)
{
    while (*text >= ' ' && *text <= '~')
        text++;
    return !*text;
}

const char *profile_string(Profile *profile, const char *text)
{
    if (!text)
        return NULL;
    struct Strings *strings = profile->strings;
    const char *copy = g_hash_table_lookup(strings->copies, text);
    if (copy)
        return copy;

    char *key = g_string_chunk_insert(strings->storage, text);
    g_autofree char *printable = is_plain_ascii(text) ? NULL : text_printable(text);
    copy = !printable || g_str_equal(printable, text) ? key : profile_string(profile, printable);
    g_hash_table_insert(strings->copies, key, (char *)copy);
    return copy;
}

FunctionId profile_add_function(Profile *profile, Function function)
{
    function.name = profile_string(profile, function.name && *function.name ? function.name : "??");
    function.file = profile_string(profile, function.file);
    return rows_intern(&profile->functions, &function);
}

RoutineId profile_add_routine(Profile *profile, Routine routine)
{
    const char **texts[] = {&routine.linkage_name, &routine.section, &routine.output_section,
                            &routine.object,       &routine.library, &routine.module};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        *texts[i] = profile_string(profile, *texts[i]);
    return rows_intern(&profile->routines, &routine);
}

PositionId profile_add_position(Profile *profile, Position position)
{
    position.file = profile_string(profile, position.file);
    return rows_intern(&profile->positions, &position);
}

SiteId profile_add_site(Profile *profile, Site site)
{
    return rows_intern(&profile->sites, &site);
}

TaskId profile_add_task(Profile *profile, uint64_t handle, uint32_t generation)
{
    return rows_intern(&profile->tasks, &(Task){.handle = handle, .generation = generation});
}

SiteId profile_add_named_site(Profile *profile, const char *name, const char *file, uint32_t line)
{
    GHashTable *known = file || line ? NULL : profile->strings->named_sites;
    SiteId site = known ? GPOINTER_TO_UINT(g_hash_table_lookup(known, name)) : 0;
    if (site)
        return site;

    FunctionId function = profile_add_function(profile, (Function){name, file, 0});
    PositionId position = profile_add_position(profile, (Position){file, line, function, 0});
    site = profile_add_site(profile, (Site){.kind = SITE_NAMED, .position = position});
    if (known)
        g_hash_table_insert(known, (char *)profile_string(profile, name), GUINT_TO_POINTER(site));
    return site;
}

void profile_name_task(Profile *profile, TaskId task, const char *name, bool idle)
{
    Task *row = rows_at(&profile->tasks, task);
    row->name = name && *name ? profile_string(profile, name) : NULL;
    row->idle = idle;
}

void profile_add_moment(Profile *profile, const Moment *moment)
{
    uint64_t count = MAX(moment->count, 1);
    if (moment->kind == MOMENT_SAMPLE) {
        Cost cost = moment_cost(moment);
        cost_add(&((Tally *)profile->tallies.data)[moment->context].cost, &cost);
        cost_add(&profile->total, &cost);
    } else if (moment->kind == MOMENT_MARK) {
        profile->first_mark = profile->marks ? profile->first_mark : moment->time;
        profile->last_mark = moment->time;
        profile->marks += count;
    } else {
        profile->lost += count;
        profile->lost_time += moment->weight;
    }
    profile->facts.duration = MAX(profile->facts.duration, moment->time);
    if (profile->keep_timeline)
        timeline_append(&profile->timeline, moment);
}

void profile_add_edge(Profile *profile, Edge edge)
{
    Edge *row = rows_ensure(&profile->edges, &edge);
    row->captures += edge.captures;
    row->cycles += edge.cycles;
    row->instructions += edge.instructions;
}

void profile_add_arc(Profile *profile, Arc arc)
{
    Arc *row = rows_ensure(&profile->arcs, &arc);
    row->calls += arc.calls;
}

void profile_add_bucket(Profile *profile, Bucket bucket)
{
    Bucket *row = rows_ensure(&profile->buckets, &bucket);
    row->count += bucket.count;
    row->candidates = bucket.candidates;
}

void profile_add_counter_run(Profile *profile, CounterRun run)
{
    run.name = profile_string(profile, run.name ? run.name : "");
    run.event = profile_string(profile, run.event ? run.event : "");
    run.serial = run.region ? 0 : profile->counter_runs.count;
    *(CounterRun *)rows_ensure(&profile->counter_runs, &run) = run;
}

void profile_add_note(Profile *profile, const char *note)
{
    const char *copy = profile_string(profile, note);
    rows_intern(&profile->notes, &copy);
}

Cost edge_cost(const Profile *profile, const Edge *edge)
{
    double each =
        profile->facts.unit || !(profile->facts.rate >= 1) ? 1 : 1e9 / profile->facts.rate;
    double weight = MIN(each * (double)edge->captures + 0.5, 0x1p63);
    return (Cost){edge->captures, (uint64_t)weight, edge->cycles, edge->instructions, 0,
                  weight * each};
}

static uint64_t excess(uint64_t entering, uint64_t leaving)
{
    return entering > leaving ? entering - leaving : 0;
}

void profile_add_edge_leaves(Profile *profile)
{
    g_autofree Cost *entering = g_new0(Cost, profile->sites.count);
    g_autofree Cost *leaving = g_new0(Cost, profile->sites.count);
    for (uint32_t id = 1; id < profile->edges.count; id++) {
        const Edge *edge = profile_edge(profile, id);
        Cost cost = edge_cost(profile, edge);
        cost_add(&entering[edge->callee], &cost);
        cost_add(&leaving[edge->caller], &cost);
    }
    for (SiteId site = 1; site < profile->sites.count; site++) {
        const Cost *in = &entering[site], *out = &leaving[site];
        if (in->count <= out->count)
            continue;
        Context flat = {.stack = profile_add_stack(profile, 0, site), .end = END_FLAT};
        Moment leaves = {.context = profile_add_context(profile, flat),
                         .count = in->count - out->count,
                         .weight = excess(in->weight, out->weight),
                         .cycles = excess(in->cycles, out->cycles),
                         .instructions = excess(in->instructions, out->instructions)};
        profile_add_moment(profile, &leaves);
    }
}

const Position *profile_site_position(const Profile *profile, SiteId site)
{
    const Position *position = profile_position(profile, profile_site(profile, site)->position);
    while (position->outer)
        position = profile_position(profile, position->outer);
    return position;
}

const char *context_end_name(const Context *context)
{
    static const char *const names[FIRMPROF_END_COUNT] = {
        [FIRMPROF_END_ROOT] = "root",
        [FIRMPROF_END_INTERRUPT] = "interrupt",
        [FIRMPROF_END_NO_RULE] = "no_rule",
        [FIRMPROF_END_BAD_RETURN] = "bad_return",
        [FIRMPROF_END_BAD_STACK] = "bad_stack",
        [FIRMPROF_END_TOO_DEEP] = "too_deep",
        [FIRMPROF_END_SECURE] = "secure",
        [FIRMPROF_END_SWITCHING] = "switching",
        [FIRMPROF_END_UNPREPARED] = "unprepared",
    };
    if (context->end == END_FLAT)
        return "flat";
    return context->end < FIRMPROF_END_COUNT && names[context->end] ? names[context->end] : "other";
}

bool routine_is_piece(const Routine *routine)
{
    const char *suffix = routine->linkage_name ? strpbrk(routine->linkage_name, ".$") : NULL;
    return suffix &&
           (strstr(suffix, ".part.") || strstr(suffix, "$part$") || strstr(suffix, ".cold"));
}

bool profile_enters_piece(const Profile *profile, SiteId caller, SiteId callee)
{
    const Site *from = profile_site(profile, caller), *to = profile_site(profile, callee);
    const Position *position = profile_position(profile, from->position);
    /* A piece gets back to itself only by a recursive call. */
    return caller && position->function == profile_site_function(profile, callee) &&
           (position->outer || from->routine != to->routine) &&
           routine_is_piece(profile_routine(profile, to->routine));
}

const char *context_state_name(const Context *context)
{
    static const char *const names[STATE_COUNT] = {"running", "masked", "sleeping", "waiting",
                                                   "hidden"};
    return names[context->state];
}
