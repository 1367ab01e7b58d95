#include "output/report/sections.h"
#include "profile/tree.h"

/* Deeper trees are indented by one column a level, not two. */
#define ROOMY_DEPTH 20
#define DEEPEST_INDENT 200

static bool shown(const Tree *tree, uint32_t id, double least)
{
    return id && tree_node(tree, id)->total && (double)tree_node(tree, id)->total >= least;
}

static unsigned shown_depth(const Tree *tree, double least)
{
    unsigned depth = 0, deepest = 0;
    for (uint32_t id = 0; (id = tree_next(tree, id, !id || shown(tree, id, least), &depth));)
        if (shown(tree, id, least))
            deepest = MAX(deepest, depth);
    return deepest;
}

/* As one section among all, the tree is pruned until it is about as long as the others together. */
static double choose_percent(const Report *report, const Tree *tree)
{
    const ReportOptions *options = report->options;
    if (options->min_percent != AUTOMATIC_PERCENT)
        return options->min_percent;
    static const double steps[] = {0.5, 1, 2, 5};
    size_t step = 0;
    for (; options->limit && !options->sections[SECTION_TREE] && step + 1 < G_N_ELEMENTS(steps);
         step++) {
        uint32_t rows = 0;
        for (uint32_t id = 1; id < tree->nodes.count; id++)
            rows += shown(tree, id, (double)tree_node(tree, 0)->total * steps[step] / 100);
        if (rows / 2 <= (uint32_t)options->limit)
            break;
    }
    return steps[step];
}

static Words share_of(const Tree *tree, uint64_t value)
{
    return value ? words_share((double)value / (double)tree_node(tree, 0)->total) : (Words){""};
}

void report_tree(Report *report)
{
    g_autoptr(Tree) tree = tree_new(report->view, TREE_BY_COST);
    double percent = choose_percent(report, tree);
    double least = (double)tree_node(tree, 0)->total * percent / 100;
    const char *space = shown_depth(tree, least) > ROOMY_DEPTH ? "" : " ";

    g_autoptr(Grid) grid = grid_new();
    g_autoptr(GString) rails = g_string_new(NULL);
    g_autoptr(GArray) lengths = g_array_new(FALSE, TRUE, sizeof(size_t)); /* of rails, by depth */
    unsigned depth = 0;
    for (uint32_t id = 0; (id = tree_next(tree, id, !id || shown(tree, id, least), &depth));) {
        if (!shown(tree, id, least))
            continue;
        const TreeNode *node = tree_node(tree, id);
        bool last = !shown(tree, node->next_sibling, least);
        g_array_set_size(lengths, depth + 1);
        g_string_truncate(rails, g_array_index(lengths, size_t, depth - 1));

        grid_cell(grid, "Total", share_of(tree, node->total));
        grid_cell(grid, "Self", share_of(tree, node->self));
        const char *name = report_name(report, node->function);
        if (depth == 1) {
            grid_text(grid, "Function", "%s", name);
        } else {
            grid_text(grid, "Function", "%s%s %s", rails->str, last ? "└" : "├", name);
            if (depth < DEEPEST_INDENT)
                g_string_append_printf(rails, "%s%s", last ? " " : "│", space);
        }
        g_array_index(lengths, size_t, depth) = rails->len;
    }
    g_autofree char *title = g_strdup_printf("Call tree, down to %g%% (--min-percent)", percent);
    report_table(report, title, grid, 0);
}
