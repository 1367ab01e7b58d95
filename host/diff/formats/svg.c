/* The differential flame graph: NEW's work, coloured by how each frame differs from BASE's. */
#include <math.h>

#include "diff/formats/formats.h"
#include "output/flame.h"

/* Makes the named stacks a profile of NEW. Counters become weights, in their own unit. */
static void fill(const Comparison *comparison)
{
    Profile *profile = comparison->named.profile;
    const View *view = comparison_run(comparison, 0)->view;
    if (!view_is_in_time(view))
        profile->facts.unit = profile_string(profile, metric_unit(view->profile, view->metric));
    for (guint i = 0; i < comparison->doubts->len; i++)
        profile_add_note(profile, comparison->doubts->pdata[i]);
    if (comparison->unmatched)
        profile_add_note(profile, comparison->unmatched);

    for (StackId id = 1; id < profile->stacks.count; id++) {
        Moment samples = {.weight =
                              (uint64_t)llround(comparison_stack_cost(comparison, SIDE_NEW, id))};
        for (guint run = comparison->base_count; run < comparison->runs->len; run++)
            samples.count += named_stacks_costs(&comparison->named, run)[id].count;
        if (!samples.count)
            continue;
        samples.context = profile_add_context(profile, (Context){.stack = id});
        profile_add_moment(profile, &samples);
    }
}

/* By node. What only BASE has counts for the nearest frame that NEW has too. */
static double *base_totals(const Comparison *comparison, const Tree *tree)
{
    const Profile *profile = comparison->named.profile;
    double *totals = g_new0(double, tree->nodes.count);
    g_autofree uint32_t *nodes = g_new0(uint32_t, profile->stacks.count);
    g_autofree bool *gone = g_new0(bool, profile->stacks.count);
    for (StackId id = 1; id < profile->stacks.count; id++) {
        StackId parent = profile_stack(profile, id)->parent;
        TreeNode key = {.parent = nodes[parent],
                        .function = named_stacks_function(&comparison->named, id)};
        uint32_t node = gone[parent] ? 0 : rows_find(&tree->nodes, &key);
        gone[id] = !node;
        nodes[id] = node ? node : nodes[parent];
        totals[nodes[id]] += comparison_stack_cost(comparison, SIDE_BASE, id);
    }
    for (uint32_t id = tree->nodes.count - 1; id > 0; id--)
        totals[tree_node(tree, id)->parent] += totals[id];
    return totals;
}

bool diff_write_svg(const DiffReport *report, FILE *out, GError **error)
{
    const Comparison *comparison = report->comparison;
    if (!comparison->sampled)
        return fail(error,
                    "these inputs have too few samples for a flame graph; try --format text");
    fill(comparison);
    g_autoptr(View) view = view_new(comparison->named.profile, NULL, error);
    if (!view)
        return false;
    g_autoptr(Tree) tree = tree_new(view, TREE_BY_NAME);
    g_autofree double *before = base_totals(comparison, tree);
    g_autofree char *title =
        g_strdup_printf("%s against %s: %s; red grew, blue shrank",
                        comparison_run(comparison, comparison->base_count)->title,
                        comparison_run(comparison, 0)->title, comparison_subject(comparison));
    return flame_write(tree, before, &(ExportOptions){.title = title}, out, error);
}
