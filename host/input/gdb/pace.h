/* When to look at the target next, and what each look stands for. Times are in microseconds. */
#pragma once

#include "input/source.h"

typedef struct {
    double period;
    bool gentle;      /* no rate was asked for, so slow halts lower it */
    bool never_halts; /* the target runs during a look too */
    int64_t began, due, resumed, paused;
    double usual;        /* run time that the next look is expected to stand for */
    double weight, owed; /* of the last look, and run time that no look has been given */
    double pause_time;   /* a sum */
    uint64_t looks;
    uint64_t origin; /* facts.duration at `began` */
} Pace;

/* Takes --rate. */
bool pace_configure(Pace *pace, const Capture *capture, double usual_rate, GError **error);
void pace_begin(Pace *pace, const Capture *capture);

/* Sleeps for a step at most. True once the next look is due. */
bool pace_wait(Pace *pace);

/* Around each look. The second picks the next moment at random, and returns the time between them.
 */
void pace_pause(Pace *pace);
int64_t pace_resume(Pace *pace);

/* The time and weight of a sample from the last look. All looks weigh about the same: how long the
 * host happened to sleep before one says nothing about the target. */
Moment pace_moment(const Pace *pace);

/* The looks a second so far, which may be fewer than were asked for. */
double pace_rate(const Pace *pace);
