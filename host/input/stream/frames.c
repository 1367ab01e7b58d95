#include "input/stream/frames.h"

#include "table/sites.h"

typedef struct Caller {
    Frame frame;
    StackId stack;
    bool doubtful; /* this frame or an outer one */
} Caller;

Frames frames_new(Profile *profile, Resolver *resolver, const Image *image)
{
    return (Frames){profile, resolver, image,
                    .known = rows_new(sizeof(Frame), offsetof(Frame, site))};
}

void frames_clear(Frames *frames)
{
    rows_clear(&frames->known);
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

void callers_push(Frames *frames, Callers *callers, Frame frame)
{
    if (callers->depth == callers->capacity) {
        callers->capacity = 2 * callers->capacity + 32;
        callers->levels = g_renew(Caller, callers->levels, callers->capacity);
    }
    Caller outer = innermost(callers);
    callers->levels[callers->depth++] =
        (Caller){frame, profile_add_stack(frames->profile, outer.stack, frame.site),
                 outer.doubtful || frame.doubtful};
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

void callers_finish(Frames *frames, const Callers *callers, Frame pc, Context *context)
{
    Caller caller = innermost(callers);
    if (G_UNLIKELY(caller.doubtful))
        caller.stack = trusted_callers(frames, callers, pc, context);
    context->stack = profile_add_stack(frames->profile, caller.stack, pc.site);
    context->task = callers->task;
}
