/* One input of a comparison: what its samples say about absolute cost. */
#pragma once

#include "diff/estimate.h"
#include "diff/iterations.h"
#include "profile/view.h"

/* What costs are divided by, so that two runs stand for the same work. */
typedef enum {
    PER_RUN,
    PER_ITERATION,
    PER_SECOND, /* all that is left for part of a run without marks */
} Basis;

typedef struct {
    const char *title;
    Profile *profile;
    View *view;
    Iterations iterations;

    /* The rest is of the compared span alone, and set by diff_run_measure. */
    Cost *work;      /* by ContextId; zero for what is idle, the profiler's or not selected */
    Cost all;        /* every sample of a core's time */
    Cost idle;       /* those of them that found nothing to do */
    Cost selected;   /* what a share is of */
    Cost busy;       /* the sum of `work` */
    Cost truncated;  /* work whose callers are not all known */
    double overhead; /* the sampling interrupt's share of the time */
    double scale;    /* from sums of samples to cost for each unit of the basis */
    double busy_variance;
    double burstiness; /* the share of busy samples that follow one that is not */
    double unevenness; /* relative variance from iterations that were seen only in part */
} DiffRun;

/* Takes over `profile`, which has its timeline, even on failure. */
DiffRun *diff_run_new(Profile *profile, const char *title, const Selection *selection,
                      GError **error);
void diff_run_free(DiffRun *run);

/* False if only part of a run was recorded. */
bool diff_run_is_whole(const DiffRun *run);

void diff_run_measure(DiffRun *run, Basis basis);

/* Of the samples in `part`, which are some of run->busy. */
Estimate diff_run_cost(const DiffRun *run, const Cost *part);
Estimate diff_run_share(const DiffRun *run, const Cost *part);
