#include "input/stream/calls.h"

#include "common/calls.h"
#include "table/sites.h"

static Frame frame_at(Frames *frames, uint32_t address, AddressKind kind)
{
    return frames_find(frames, address >> firmprof_cpu_shift(frames->cpu), kind);
}

/* mcount only knows an address within the callee. */
static SiteId entry_of(Frames *frames, uint32_t address)
{
    SiteId inside = frame_at(frames, address, ADDRESS_EXACT).site;
    const Routine *routine =
        profile_routine(frames->profile, profile_site(frames->profile, inside)->routine);
    return routine->size ? frame_at(frames, (uint32_t)routine->address, ADDRESS_EXACT).site
                         : inside;
}

/* Where `callee` was inlined, if the entry hook that returns to `place` is in such a copy. */
static SiteId inlining_site(Frames *frames, uint32_t place, SiteId callee)
{
    Profile *profile = frames->profile;
    SiteId hook = frame_at(frames, place, ADDRESS_RETURN).site;
    FunctionId function = profile_site_function(profile, callee);
    Site site = *profile_site(profile, hook);
    for (const Position *position = profile_position(profile, site.position); position->outer;
         position = profile_position(profile, position->outer)) {
        if (position->function == function) {
            site.position = position->outer;
            return profile_add_site(profile, site);
        }
    }
    bool known = site.routine && profile_site(profile, callee)->routine;
    return known && profile_site_function(profile, hook) != function ? hook : 0;
}

/* 0 where no call leads, as into an interrupt handler or a task. */
static SiteId calling_site(Frames *frames, uint32_t address)
{
    if (!address || (frames->cpu == FIRMPROF_CPU_CORTEX_M && address >= 0xF0000000U))
        return 0;
    Frame frame = frame_at(frames, address, ADDRESS_RETURN);
    return frame.doubtful ? 0 : frame.site;
}

static uint32_t read_address(Cursor *note, uint32_t from)
{
    return from + firmprof_unfold((uint32_t)cursor_varint(note));
}

void calls_decode(Frames *frames, CallCounts *counts, Cursor note)
{
    unsigned flags = cursor_byte(&note);
    uint64_t before = cursor_varint(&note);
    before |= cursor_varint(&note) << 32;
    if (note.overrun)
        return;
    if (before > counts->total && (counts->seen || !counts->joined))
        frames->profile->facts.dropped_calls += before - counts->total;
    *counts = (CallCounts){before, counts->joined, .seen = true};

    for (uint32_t callee = 0; cursor_left(&note);) {
        Arc arc = {.calls = (uint32_t)cursor_varint(&note)};
        callee = read_address(&note, callee);
        uint32_t site = read_address(&note, callee);
        uint32_t place = flags & FIRMPROF_CALLS_PLACES ? read_address(&note, callee) : callee;
        if (note.overrun)
            return;
        arc.callee = entry_of(frames, callee);
        arc.caller = place != callee ? inlining_site(frames, place, arc.callee) : 0;
        if (!arc.caller)
            arc.caller = calling_site(frames, site);
        profile_add_arc(frames->profile, arc);
        counts->total += arc.calls;
    }
    counts->complete = flags & FIRMPROF_CALLS_LAST;
}

void calls_end_run(Frames *frames, const CallCounts *counts, bool stopped)
{
    Profile *profile = frames->profile;
    bool instrumented = frames->image && (image_symbol(frames->image, "firmprof_count_call") ||
                                          image_symbol(frames->image, "__cyg_profile_func_enter"));
    if (counts->seen && counts->joined)
        profile_add_note(profile, "the capture began during the run, so the call counts may begin "
                                  "about a second before the samples");
    if (counts->complete || !(counts->seen || instrumented))
        return;
    if (!stopped)
        profile_add_note(profile, "the capture ends before firmprof_stop, so the call counts lack "
                                  "what the device still held: about the last second");
    else if (counts->seen || profile->facts.damaged_packets || profile->lost)
        profile_add_note(profile, "the last call counts of the run were lost, so the counts are "
                                  "too low by an unknown number; check the link");
}
