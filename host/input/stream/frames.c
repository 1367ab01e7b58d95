#include "input/stream/frames.h"

#include "table/sites.h"

typedef struct Caller {
    Frame frame;
    StackId stack; /* 0 until a new context needs it */
    uint64_t hash; /* of this frame and the outer ones */
    bool doubtful; /* this frame or an outer one */
} Caller;

/* A lookup for each changed frame would be a chain of cache misses, and take most of the time. A
 * context seen before takes one, by a 64-bit hash. */
typedef struct Seen {
    uint64_t hash;
    ContextId context;
} Seen;

typedef struct {
    SiteId site;
    bool known, unmasks;
    uint32_t usual, votes; /* where a sleep ends: the microseconds of delay that keep recurring */
} Delay;

static uint64_t mix(uint64_t hash, uint64_t value)
{
    hash = (hash + value + 1) * 0x9E3779B97F4A7C15U;
    hash = (hash ^ hash >> 32) * 0xD6E8FEB86659FD93U;
    return hash ^ hash >> 29;
}

Frames frames_new(Profile *profile, Resolver *resolver, const Image *image)
{
    return (Frames){profile,
                    resolver,
                    image,
                    .known = rows_new(sizeof(Frame), offsetof(Frame, site)),
                    .delays = rows_new(sizeof(Delay), sizeof(SiteId)),
                    .seen = g_new0(Seen, 2),
                    .seen_mask = 1};
}

void frames_clear(Frames *frames)
{
    rows_clear(&frames->known);
    rows_clear(&frames->delays);
    g_free(frames->seen);
}

static uint32_t address_of(const Frames *frames, Frame frame)
{
    return frame.unit << firmprof_cpu_shift(frames->cpu);
}

Frame frames_find(Frames *frames, uint32_t unit, AddressKind kind)
{
    Frame *frame = rows_ensure(&frames->known, &(Frame){.unit = unit, .kind = kind});
    if (G_UNLIKELY(!frame->site)) {
        uint32_t address = address_of(frames, *frame);
        frame->site = resolver_site(frames->resolver, address, kind);
        if (frames->image && kind == ADDRESS_RETURN)
            frame->doubtful = !site_follows_call(frames->image, frames->cpu, address, 0);
        else if (frames->image)
            frame->asleep = site_wakes_from_sleep(frames->image, frames->cpu, address);
    }
    return *frame;
}

static Caller innermost(const Callers *callers)
{
    return callers->depth ? callers->levels[callers->depth - 1] : (Caller){0};
}

void callers_push(Callers *callers, Frame frame)
{
    if (callers->depth == callers->capacity) {
        callers->capacity = 2 * callers->capacity + 32;
        callers->levels = g_renew(Caller, callers->levels, callers->capacity);
    }
    Caller outer = innermost(callers);
    callers->levels[callers->depth++] =
        (Caller){frame, 0, mix(outer.hash, frame.site), outer.doubtful || frame.doubtful};
}

static Delay *delay_at(Frames *frames, Frame frame)
{
    Delay *delay = rows_ensure(&frames->delays, &(Delay){.site = frame.site});
    if (!delay->known)
        delay->unmasks = !frames->image ||
                         site_follows_unmask(frames->image, frames->cpu, address_of(frames, frame));
    delay->known = true;
    return delay;
}

/* Waking takes the same time again and again, whereas work spreads the delays evenly over its
 * length. A delay wins the vote if over a quarter of all are like it. */
static bool only_woke(Delay *delay, uint32_t microseconds)
{
    const uint32_t gain = 3, most = 256;
    int64_t excess = (int64_t)microseconds - delay->usual, margin = 2 + MIN(delay->usual / 32, 16);
    if (ABS(excess) <= margin)
        delay->votes = MIN(delay->votes + gain, most);
    else if (delay->votes)
        delay->votes--;
    else
        delay->usual = microseconds;
    return delay->votes > 2 * gain && excess <= margin;
}

State callers_held_off(Frames *frames, const Callers *callers, Frame pc, uint32_t microseconds)
{
    Delay *delay = delay_at(frames, pc);
    if (pc.asleep && only_woke(delay, microseconds))
        return STATE_SLEEPING;
    if (delay->unmasks)
        return STATE_MASKED;
    const Site *site = profile_site(frames->profile, pc.site);
    bool entering = site->address - profile_routine(frames->profile, site->routine)->address <= 4;
    return entering && callers->depth && delay_at(frames, innermost(callers).frame)->unmasks
               ? STATE_MASKED
               : STATE_HIDDEN;
}

static StackId trusted_callers(Frames *frames, const Callers *callers, Frame pc, Context *context)
{
    StackId stack = 0;
    for (uint32_t i = 0; i < callers->depth; i++) {
        Frame frame = callers->levels[i].frame;
        Frame callee = i + 1 < callers->depth ? callers->levels[i + 1].frame : pc;
        if (frame.doubtful &&
            !site_follows_call(frames->image, frames->cpu, address_of(frames, frame),
                               address_of(frames, callee))) {
            stack = 0;
            context->end = FIRMPROF_END_BAD_RETURN;
        } else {
            stack = profile_add_stack(frames->profile, stack, frame.site);
        }
    }
    return stack;
}

static StackId callers_stack(Frames *frames, Callers *callers)
{
    uint32_t depth = callers->depth;
    while (depth && !callers->levels[depth - 1].stack)
        depth--;
    StackId stack = depth ? callers->levels[depth - 1].stack : 0;
    for (; depth < callers->depth; depth++) {
        Caller *level = &callers->levels[depth];
        stack = level->stack = profile_add_stack(frames->profile, stack, level->frame.site);
    }
    return stack;
}

/* The hash's entry, or the empty one where it belongs. */
static Seen *seen_at(const Frames *frames, uint64_t hash)
{
    size_t at = hash & frames->seen_mask;
    while (frames->seen[at].hash != hash && frames->seen[at].context)
        at = (at + 1) & frames->seen_mask;
    return &frames->seen[at];
}

static void grow_seen(Frames *frames)
{
    size_t size = frames->seen_mask + 1;
    g_autofree Seen *old = frames->seen;
    frames->seen = g_new0(Seen, 2 * size);
    frames->seen_mask += size;
    for (size_t i = 0; i < size; i++)
        if (old[i].context)
            *seen_at(frames, old[i].hash) = old[i];
}

ContextId callers_finish(Frames *frames, Callers *callers, Frame pc, Context context)
{
    Caller caller = innermost(callers);
    context.task = callers->task;
    uint32_t small = (uint32_t)context.in_interrupt << 24 | (uint32_t)context.core << 16 |
                     (uint32_t)context.end << 8 | context.state;
    uint64_t hash = mix(mix(caller.hash, (uint64_t)context.task << 32 | pc.site),
                        (uint64_t)context.interrupt << 32 | small);
    Seen *seen = seen_at(frames, hash);
    if (G_LIKELY(seen->context))
        return seen->context;

    StackId stack = caller.doubtful ? trusted_callers(frames, callers, pc, &context)
                                    : callers_stack(frames, callers);
    context.stack = profile_add_stack(frames->profile, stack, pc.site);
    ContextId id = profile_add_context(frames->profile, context);
    *seen = (Seen){hash, id};
    if (++frames->seen_count > frames->seen_mask / 2)
        grow_seen(frames);
    return id;
}
