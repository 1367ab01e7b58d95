#include "profile/tree.h"

#include <stdlib.h>

#include "base/progress.h"

static TreeNode *node_at(Tree *tree, uint32_t id)
{
    return (TreeNode *)tree->nodes.data + id;
}

static int compare_names(const void *left, const void *right, void *profile)
{
    FunctionId a = *(const FunctionId *)left, b = *(const FunctionId *)right;
    int order = strcmp(profile_function(profile, a)->name, profile_function(profile, b)->name);
    return order ? order : (a > b) - (a < b);
}

/* Each function's place in the alphabet, so that siblings sort by comparing numbers. */
static uint32_t *rank_functions(Profile *profile)
{
    uint32_t count = profile->functions.count;
    g_autofree FunctionId *sorted = g_new(FunctionId, count);
    for (FunctionId id = 0; id < count; id++)
        sorted[id] = id;
    g_qsort_with_data(sorted + 1, (int)count - 1, sizeof *sorted, compare_names, profile);
    uint32_t *ranks = g_new(uint32_t, count);
    for (uint32_t rank = 0; rank < count; rank++)
        ranks[sorted[rank]] = rank;
    return ranks;
}

typedef struct {
    uint64_t cost;
    uint32_t rank, id;
} Sibling;

static int compare_siblings(const void *left, const void *right)
{
    const Sibling *a = left, *b = right;
    if (a->cost != b->cost)
        return a->cost < b->cost ? 1 : -1;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

static void sort_children(Tree *tree, TreeOrder order)
{
    Profile *profile = tree->view->profile;
    g_autofree uint32_t *ranks = rank_functions(profile);
    g_autofree Sibling *siblings = g_new(Sibling, profile->functions.count);
    for (uint32_t parent = 0; parent < tree->nodes.count; parent++) {
        uint32_t *link = &node_at(tree, parent)->first_child;
        if (!*link || !node_at(tree, *link)->next_sibling)
            continue;
        size_t count = 0;
        for (uint32_t id = *link; id; id = node_at(tree, id)->next_sibling) {
            const TreeNode *node = node_at(tree, id);
            siblings[count++] =
                (Sibling){order == TREE_BY_COST ? node->total : 0, ranks[node->function], id};
        }
        qsort(siblings, count, sizeof *siblings, compare_siblings);
        for (size_t i = 0; i < count; i++) {
            *link = siblings[i].id;
            link = &node_at(tree, *link)->next_sibling;
        }
        *link = 0;
    }
}

typedef struct {
    FunctionId function;
    uint32_t node;
} Step;

Tree *tree_new(View *view, TreeOrder order)
{
    Tree *tree = g_new(Tree, 1);
    *tree = (Tree){view, rows_new(sizeof(TreeNode), offsetof(TreeNode, first_child))};

    /* Neighbouring contexts share most of their frames, which need no second lookup. */
    g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(Step));
    g_auto(Progress) progress = progress_start("Merging stacks", view->context_count);
    for (size_t i = 0; i < view->context_count; i++) {
        progress_update(&progress, i);
        Frames frames = view_frames(view, view->contexts[i]);
        size_t known = MIN(path->len, frames.count), depth = 0;
        Step *steps = (Step *)(void *)g_array_set_size(path, (guint)frames.count)->data;
        uint32_t id = 0;
        for (; depth < known && steps[depth].function == frames.at[depth].function; depth++)
            id = steps[depth].node;
        for (; depth < frames.count; depth++) {
            FunctionId function = frames.at[depth].function;
            id = rows_intern(&tree->nodes, &(TreeNode){.parent = id, .function = function});
            steps[depth] = (Step){function, id};
        }
        node_at(tree, id)->self +=
            view_value(view, &profile_tally(view->profile, view->contexts[i])->cost);
    }

    for (uint32_t id = tree->nodes.count - 1; id > 0; id--) {
        TreeNode *node = node_at(tree, id), *parent = node_at(tree, node->parent);
        node->total += node->self;
        parent->total += node->total;
        node->next_sibling = parent->first_child;
        parent->first_child = id;
    }
    sort_children(tree, order);
    return tree;
}

void tree_free(Tree *tree)
{
    if (tree)
        rows_clear(&tree->nodes);
    g_free(tree);
}

const char *tree_name(const Tree *tree, uint32_t id)
{
    return id ? profile_function(tree->view->profile, tree_node(tree, id)->function)->name : "all";
}

uint32_t tree_next(const Tree *tree, uint32_t id, bool descend, unsigned *depth)
{
    const TreeNode *node = tree_node(tree, id);
    if (descend && node->first_child) {
        ++*depth;
        return node->first_child;
    }
    for (; *depth && !node->next_sibling; --*depth)
        node = tree_node(tree, node->parent);
    return node->next_sibling;
}
