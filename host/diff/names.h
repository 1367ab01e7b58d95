/* The work of every run as stacks of names, which mean the same in each build. */
#pragma once

#include "diff/run.h"

typedef struct {
    Profile *profile; /* its functions, sites and stacks alone; a site is a function or a label */
    GPtrArray *costs; /* for each run, a Cost by StackId */
    bool *labels;     /* by FunctionId */
} NamedStacks;

/* `runs` holds each DiffRun, measured. */
NamedStacks named_stacks_new(const GPtrArray *runs);
void named_stacks_clear(NamedStacks *named);

static inline const Cost *named_stacks_costs(const NamedStacks *named, guint run)
{
    return (const Cost *)((const GArray *)named->costs->pdata[run])->data;
}

/* The innermost function. 0 for stack 0. */
static inline FunctionId named_stacks_function(const NamedStacks *named, StackId stack)
{
    return stack ? profile_site_function(named->profile, profile_stack(named->profile, stack)->site)
                 : 0;
}
