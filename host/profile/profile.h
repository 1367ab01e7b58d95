/* The model that every input fills and every view reads: append-only tables whose rows refer to
 * each other by id, where 0 is "none". Strings are copied on the way in and live as long as the
 * Profile, equal ones at one address. A pointer to a row is valid until its table grows. */
#pragma once

#include "base/rows.h"
#include "common/stack.h"
#include "profile/cost.h"
#include "profile/timeline.h"

typedef uint32_t FunctionId, RoutineId, PositionId, SiteId, StackId, TaskId, ContextId;

/* A function as its source has it: clones and inlined copies are one, same-named statics two. */
typedef struct {
    const char *name;
    const char *file; /* NULL if unknown, as any string below may be */
    uint64_t line;
} Function;

/* One piece of machine code, as the linker placed it. */
typedef struct {
    const char *linkage_name;
    const char *section, *output_section;
    const char *object, *library, *module;
    uint64_t address, size;
} Routine;

/* Whether the compiler split this code off its function, as NAME.part.0 or NAME.cold. */
bool routine_is_piece(const Routine *routine);

/* A line of a function. If that was inlined, `outer` is the line that called it. */
typedef struct {
    const char *file;
    uint32_t line;
    FunctionId function;
    PositionId outer;
} Position;

typedef enum {
    SITE_PC,     /* the instruction at the address */
    SITE_RETURN, /* the call before the address */
    SITE_NAMED,  /* the input has no address */
} SiteKind;

/* One physical frame. */
typedef struct {
    uint64_t address;    /* Thumb bit clear */
    uint32_t kind;       /* SiteKind */
    PositionId position; /* the innermost; never 0 */
    RoutineId routine;
} Site;

/* A call stack: its innermost frame, and the stack of its callers. */
typedef struct {
    StackId parent;
    SiteId site;
} Stack;

typedef struct {
    uint64_t handle;     /* its address or number on the device */
    uint32_t generation; /* tells apart tasks that used one handle in turn */
    bool idle;
    const char *name;
} Task;

typedef enum {
    STATE_RUNNING,
    STATE_MASKED,   /* interrupts were off until this point */
    STATE_SLEEPING, /* the core was stopped, as by WFI */
    STATE_WAITING,  /* the task was not the one running */
    STATE_HIDDEN,   /* the sample came late, yet this code had masked nothing */
    STATE_COUNT
} State;

/* An end besides those of enum firmprof_end: the input records no callers. */
#define END_FLAT 255
#define INTERRUPT_UNNUMBERED UINT32_MAX

/* Everything that tells one kind of sample from another. */
typedef struct {
    StackId stack;
    StackId interrupted; /* what a handler's stack stopped, if that is known */
    TaskId task;
    uint32_t interrupt; /* its number or INTERRUPT_UNNUMBERED if in_interrupt, else 0 */
    bool in_interrupt;
    uint8_t core;
    uint8_t end;   /* enum firmprof_end, or END_FLAT */
    uint8_t state; /* State */
} Context;

typedef struct {
    Context context;
    Cost cost;
} Tally;

/* Samples whose stacks held this call, from an input that does not keep the stacks. */
typedef struct {
    SiteId caller, callee;
    uint64_t captures, cycles, instructions;
} Edge;

/* An exact number of calls. The caller is 0 if the input does not say. */
typedef struct {
    SiteId caller, callee;
    uint64_t calls;
} Arc;

/* Samples known only to lie in a range of addresses. Each is in the tallies too, as a flat sample
 * of its one candidate or of a function named after them all. */
typedef struct {
    uint64_t low, high; /* `high` is exclusive */
    uint64_t count;
    StackId candidates; /* a site in each function of the range, listed as a stack is */
} Bucket;

/* One event of one firmprof_measure call or of one region. */
typedef struct {
    const char *name, *event;
    uint32_t core;
    uint32_t serial; /* set by the model */
    uint64_t count, minimum, median, maximum;
    double mean;
    bool region; /* running totals without a median, which replace the earlier ones */
    bool unstable, unavailable;
    bool from_timer; /* cycles estimated with a timer */
} CounterRun;

/* Its writer sets these directly, strings through profile_string. Zero is "unknown" or "none". */
typedef struct {
    const char *origin; /* "device stream", "gmon.out" */
    const char *unit;   /* of weights, such as "samples" or "ticks"; NULL for nanoseconds */
    const char *event_name;
    uint64_t identity;     /* of the code */
    uint32_t address_size; /* of the target, in bytes */
    bool big_endian;
    bool unprepared;
    bool timed;     /* samples carry their time */
    bool truncated; /* the input was cut short */
    bool cycles_from_timer;
    bool unfinished;   /* the recording, not the firmware, chose where it begins or ends */
    double rate;       /* samples a second on each core, as asked for */
    uint64_t duration; /* nanoseconds; the model keeps it at or past the latest moment */
    uint64_t taken;    /* samples, as the device counted them */
    uint64_t damaged_packets, resets;
    uint64_t dropped_calls;
    uint64_t own_time;                       /* nanoseconds in the sampling interrupt */
    uint64_t halts, halt_time, longest_halt; /* by a probe; nanoseconds */
} Facts;

typedef struct {
    Rows functions, routines, positions, sites, stacks, tasks, tallies;
    Rows edges, arcs, buckets, counter_runs;
    Rows notes; /* const char *: what the reader should know of this capture */
    Facts facts;

    /* Sums of every moment so far, whether or not the timeline still holds it. */
    Cost total;
    uint64_t lost, lost_time;
    uint64_t marks, first_mark, last_mark;

    bool handlers_nested; /* see nest.h */
    bool keep_timeline;   /* memory then grows with each sample, unless a writer drains it */
    Timeline timeline;
    struct Strings *strings;
} Profile;

Profile *profile_new(void);
void profile_free(Profile *profile);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profile, profile_free)

/* The profile's own copy, made printable; NULL for NULL. */
const char *profile_string(Profile *profile, const char *text);

/* Each returns the id of the equal row, which it adds if there is none. */
FunctionId profile_add_function(Profile *profile, Function function);
RoutineId profile_add_routine(Profile *profile, Routine routine);
PositionId profile_add_position(Profile *profile, Position position);
SiteId profile_add_site(Profile *profile, Site site);
TaskId profile_add_task(Profile *profile, uint64_t handle, uint32_t generation);

/* A frame known by name alone; `file` may be NULL. */
SiteId profile_add_named_site(Profile *profile, const char *name, const char *file, uint32_t line);

/* `site`, called by `parent`, which is 0 for the outermost frame. */
static inline StackId profile_add_stack(Profile *profile, StackId parent, SiteId site)
{
    return rows_intern(&profile->stacks, &(Stack){parent, site});
}

static inline ContextId profile_add_context(Profile *profile, Context context)
{
    return rows_intern(&profile->tallies, &context);
}

/* Before or after the task's samples. */
void profile_name_task(Profile *profile, TaskId task, const char *name, bool idle);

/* Adds a sample, a mark or a loss. A count of 0 is taken as 1, so one sample is
 * `&(Moment){.context = context, .time = time, .weight = weight}`. */
void profile_add_moment(Profile *profile, const Moment *moment);

/* These add to the counts so far. */
void profile_add_edge(Profile *profile, Edge edge);
void profile_add_arc(Profile *profile, Arc arc);
void profile_add_bucket(Profile *profile, Bucket bucket); /* importers: see resolver_add_bucket */

void profile_add_counter_run(Profile *profile, CounterRun run);
void profile_add_note(Profile *profile, const char *note);

/* Once, after the last edge and with facts.rate set: adds a flat sample for what enters each site
 * and does not leave it. */
void profile_add_edge_leaves(Profile *profile);

#define PROFILE_GETTER(Type, name, table)                                                          \
    static inline const Type *profile_##name(const Profile *profile, uint32_t id)                  \
    {                                                                                              \
        return (const Type *)profile->table.data + id;                                             \
    }
PROFILE_GETTER(Function, function, functions)
PROFILE_GETTER(Routine, routine, routines)
PROFILE_GETTER(Position, position, positions)
PROFILE_GETTER(Site, site, sites)
PROFILE_GETTER(Stack, stack, stacks)
PROFILE_GETTER(Task, task, tasks)
PROFILE_GETTER(Tally, tally, tallies) /* by ContextId */
PROFILE_GETTER(Edge, edge, edges)
PROFILE_GETTER(Arc, arc, arcs)
PROFILE_GETTER(Bucket, bucket, buckets)
PROFILE_GETTER(CounterRun, counter_run, counter_runs)
#undef PROFILE_GETTER

/* The edge's counts as a Cost, with time from the sampling rate. */
Cost edge_cost(const Profile *profile, const Edge *edge);

/* In the function that holds the site's machine code, which any others were inlined into. */
const Position *profile_site_position(const Profile *profile, SiteId site);

static inline FunctionId profile_site_function(const Profile *profile, SiteId site)
{
    return profile_site_position(profile, site)->function;
}

/* Whether the code at `caller` goes on in a piece of its own function, which holds `callee`. That
 * is no call in the source. */
bool profile_enters_piece(const Profile *profile, SiteId caller, SiteId callee);

static inline bool context_complete(const Context *context)
{
    return context->end == FIRMPROF_END_ROOT || context->end == FIRMPROF_END_INTERRUPT;
}

/* False if the sample never had callers to lose. */
static inline bool context_walked(const Context *context)
{
    return context->end != END_FLAT && context->end != FIRMPROF_END_UNPREPARED;
}

/* Single words, such as "root", "no_rule" and "masked". */
const char *context_end_name(const Context *context);
const char *context_state_name(const Context *context);
