#include "profile/fprof/layout.h"

#define AT(Type, field) .offset = offsetof(Type, field), .size = sizeof(((Type *)0)->field)
#define UP_TO(Type, field, limit) FIELD_NUMBER, AT(Type, field), .most = (limit)
#define NUMBER(Type, field) UP_TO(Type, field, UINT64_MAX >> (64 - 8 * sizeof(((Type *)0)->field)))
#define FLAG(Type, field) UP_TO(Type, field, 1)
#define REAL(Type, field) FIELD_REAL, AT(Type, field)
#define STRING(Type, field) FIELD_STRING, AT(Type, field)
#define ID(Type, field, part) FIELD_ID, AT(Type, field), .target = (part)
#define REQUIRED .required = true

static const Field function_fields[] = {
    {STRING(Function, name), REQUIRED},
    {STRING(Function, file)},
    {NUMBER(Function, line)},
    {0},
};

static const Field routine_fields[] = {
    {STRING(Routine, linkage_name)}, {STRING(Routine, section)}, {STRING(Routine, output_section)},
    {STRING(Routine, object)},       {STRING(Routine, library)}, {STRING(Routine, module)},
    {NUMBER(Routine, address)},      {NUMBER(Routine, size)},    {0},
};

static const Field position_fields[] = {
    {STRING(Position, file)},
    {NUMBER(Position, line)},
    {ID(Position, function, PART_FUNCTIONS), REQUIRED},
    {ID(Position, outer, PART_POSITIONS)},
    {0},
};

static const Field site_fields[] = {
    {NUMBER(Site, address)},
    {UP_TO(Site, kind, SITE_NAMED)},
    {ID(Site, position, PART_POSITIONS), REQUIRED},
    {ID(Site, routine, PART_ROUTINES)},
    {0},
};

static const Field stack_fields[] = {
    {ID(Stack, parent, PART_STACKS)},
    {ID(Stack, site, PART_SITES), REQUIRED},
    {0},
};

static const Field task_fields[] = {
    {NUMBER(Task, handle)},
    {NUMBER(Task, generation)},
    {FLAG(Task, idle)},
    {STRING(Task, name)},
    {0},
};

static const Field context_fields[] = {
    {ID(Context, stack, PART_STACKS)},
    {ID(Context, interrupted, PART_STACKS)},
    {ID(Context, task, PART_TASKS)},
    {NUMBER(Context, interrupt)},
    {FLAG(Context, in_interrupt)},
    {NUMBER(Context, core)},
    {NUMBER(Context, end)},
    {UP_TO(Context, state, STATE_COUNT - 1)},
    {0},
};

static const Field edge_fields[] = {
    {ID(Edge, caller, PART_SITES), REQUIRED},
    {ID(Edge, callee, PART_SITES), REQUIRED},
    {NUMBER(Edge, captures)},
    {NUMBER(Edge, cycles)},
    {NUMBER(Edge, instructions)},
    {0},
};

static const Field arc_fields[] = {
    {ID(Arc, caller, PART_SITES)},
    {ID(Arc, callee, PART_SITES), REQUIRED},
    {NUMBER(Arc, calls)},
    {0},
};

static const Field bucket_fields[] = {
    {NUMBER(Bucket, low)},
    {NUMBER(Bucket, high)},
    {NUMBER(Bucket, count)},
    {ID(Bucket, candidates, PART_STACKS)},
    {0},
};

static const Field counter_run_fields[] = {
    {STRING(CounterRun, name), REQUIRED},
    {STRING(CounterRun, event), REQUIRED},
    {NUMBER(CounterRun, core)},
    {NUMBER(CounterRun, serial)},
    {NUMBER(CounterRun, count)},
    {NUMBER(CounterRun, minimum)},
    {NUMBER(CounterRun, median)},
    {NUMBER(CounterRun, maximum)},
    {REAL(CounterRun, mean)},
    {FLAG(CounterRun, region)},
    {FLAG(CounterRun, unstable)},
    {FLAG(CounterRun, unavailable)},
    {FLAG(CounterRun, from_timer)},
    {0},
};

static const Field note_fields[] = {
    {FIELD_STRING, .size = sizeof(char *), REQUIRED},
    {0},
};

static const Field fact_fields[] = {
    {STRING(Facts, origin)},
    {STRING(Facts, unit)},
    {STRING(Facts, event_name)},
    {NUMBER(Facts, identity)},
    {UP_TO(Facts, address_size, 8)},
    {FLAG(Facts, big_endian)},
    {FLAG(Facts, unprepared)},
    {FLAG(Facts, timed)},
    {FLAG(Facts, truncated)},
    {FLAG(Facts, cycles_from_timer)},
    {REAL(Facts, rate)},
    {NUMBER(Facts, duration)},
    {NUMBER(Facts, taken)},
    {NUMBER(Facts, damaged_packets)},
    {NUMBER(Facts, resets)},
    {NUMBER(Facts, dropped_calls)},
    {NUMBER(Facts, own_time)},
    {NUMBER(Facts, halts)},
    {NUMBER(Facts, halt_time)},
    {NUMBER(Facts, longest_halt)},
    {FLAG(Facts, unfinished)},
    {0},
};

const Layout fprof_layouts[] = {
    [PART_FUNCTIONS] = {offsetof(Profile, functions), false, function_fields},
    [PART_ROUTINES] = {offsetof(Profile, routines), false, routine_fields},
    [PART_POSITIONS] = {offsetof(Profile, positions), false, position_fields},
    [PART_SITES] = {offsetof(Profile, sites), false, site_fields},
    [PART_STACKS] = {offsetof(Profile, stacks), false, stack_fields},
    [PART_TASKS] = {offsetof(Profile, tasks), true, task_fields},
    [PART_CONTEXTS] = {offsetof(Profile, tallies), false, context_fields},
    [PART_EDGES] = {offsetof(Profile, edges), true, edge_fields},
    [PART_ARCS] = {offsetof(Profile, arcs), true, arc_fields},
    [PART_BUCKETS] = {offsetof(Profile, buckets), true, bucket_fields},
    [PART_COUNTER_RUNS] = {offsetof(Profile, counter_runs), true, counter_run_fields},
    [PART_NOTES] = {offsetof(Profile, notes), false, note_fields},
    [PART_FACTS] = {0, true, fact_fields},
};

uint32_t fprof_checksum(const void *bytes, size_t size)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_MD5);
    g_checksum_update(checksum, bytes, (gssize)size);
    uint8_t digest[16];
    gsize length = sizeof digest;
    g_checksum_get_digest(checksum, digest, &length);
    Cursor cursor = cursor_over(digest, length);
    return (uint32_t)cursor_integer(&cursor, 4, false);
}
