/* Builds the profile's stacks from the device's addresses, checked against the image's code. */
#pragma once

#include "common/cpu.h"
#include "input/resolve.h"

typedef struct {
    uint32_t unit; /* the address in code units */
    AddressKind kind;
    SiteId site;
    bool doubtful; /* a return address with no call before it */
    bool asleep;   /* a PC at which a sleep ends */
} Frame;

typedef struct {
    Profile *profile;
    Resolver *resolver;
    const Image *image; /* or NULL */
    enum firmprof_cpu cpu;
    Rows known;        /* Frame */
    Rows delays;       /* what is known of each place where a sample came late */
    struct Seen *seen; /* contexts, by a hash of all that they hold */
    size_t seen_mask, seen_count;
} Frames;

/* The return addresses of one task, outermost first. */
typedef struct {
    struct Caller *levels;
    uint32_t depth, capacity;
    TaskId task;
} Callers;

Frames frames_new(Profile *profile, Resolver *resolver, const Image *image);
void frames_clear(Frames *frames);
Frame frames_find(Frames *frames, uint32_t unit, AddressKind kind);

void callers_push(Callers *callers, Frame frame);

/* What the core was doing at the moment of a sample that came late. */
State callers_held_off(Frames *frames, const Callers *callers, Frame pc, uint32_t microseconds);

/* Adds the stack and task of a sample at `pc` to its context. A return address that no call
 * explains is stale or corrupt: the stack is cut there, and its end says so. */
ContextId callers_finish(Frames *frames, Callers *callers, Frame pc, Context context);
