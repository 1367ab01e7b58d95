#include "diff/blame.h"

#define MOST_CULPRITS 10
#define EXPLAINED 0.8
#define SMALLEST_CALLER 0.15 /* of the function's increase */

static void find_callers(const Comparison *comparison, Culprit *culprit, double increase)
{
    const NamedStacks *named = &comparison->named;
    const Profile *profile = named->profile;
    FunctionId callee = culprit->function->id;
    g_autofree double *through = g_new0(double, profile->functions.count);
    for (StackId id = 1; id < profile->stacks.count; id++) {
        if (named_stacks_function(named, id) != callee)
            continue;
        StackId caller = id;
        while (named_stacks_function(named, caller) == callee)
            caller = profile_stack(profile, caller)->parent;
        through[named_stacks_function(named, caller)] +=
            comparison_stack_cost(comparison, SIDE_NEW, id) -
            comparison_stack_cost(comparison, SIDE_BASE, id);
    }
    through[0] = increase * SMALLEST_CALLER;
    for (size_t i = 0; i < G_N_ELEMENTS(culprit->callers); i++) {
        FunctionId best = 0;
        for (FunctionId id = 1; id < profile->functions.count; id++)
            best = through[id] > through[best] ? id : best;
        if (!best)
            return;
        culprit->callers[i] = profile_function(profile, best)->name;
        through[best] = 0;
    }
}

/* Whether the functions not yet named look more like sharing the whole's growth than like having
 * none. `rest` is their cost. */
static bool rest_grew(Change whole, Change rest)
{
    double increase = whole.new.value - whole.base.value, left = rest.new.value - rest.base.value;
    return left > (1 - EXPLAINED) * increase &&
           left * whole.base.value > increase * rest.base.value / 2;
}

GArray *blame_increase(const Comparison *comparison)
{
    GArray *culprits = g_array_new(FALSE, FALSE, sizeof(Culprit));
    Change rest = comparison->busy;
    for (guint i = 0; i < comparison->functions->len && culprits->len < MOST_CULPRITS; i++) {
        Culprit culprit = {.function = &g_array_index(comparison->functions, FunctionChange, i)};
        Change self = culprit.function->self;
        double increase = self.new.value - self.base.value;
        if (increase <= 0 || !(culprit.function->significant || rest_grew(comparison->busy, rest)))
            continue;
        rest.base.value -= self.base.value;
        rest.new.value -= self.new.value;
        find_callers(comparison, &culprit, increase);
        g_array_append_val(culprits, culprit);
    }
    return culprits;
}
