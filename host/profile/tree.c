#include "profile/tree.h"

#include <stdlib.h>

#include "base/progress.h"
#include "profile/framer.h"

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

/* Where a stack last led in the tree, so that stacks which extend it start from there. */
typedef struct {
    uint32_t origin; /* stands for the labels above it */
    uint32_t node;
} Shortcut;

typedef struct {
    Shortcut *shortcuts; /* by StackId */
    Rows origins;        /* Context, without its stacks */
    StackId *untrodden;  /* room for one path */
} Paths;

static uint32_t add_path(Tree *tree, View *view, Paths *paths, ContextId context)
{
    const Profile *profile = view->profile;
    Context labels = profile_tally(profile, context)->context;
    StackId known = view_is_own(view, context) ? 0 : labels.stack;
    labels.stack = labels.interrupted = 0;
    uint32_t origin = rows_intern(&paths->origins, &labels);
    StackId *untrodden = paths->untrodden;
    for (; known && paths->shortcuts[known].origin != origin;
         known = profile_stack(profile, known)->parent)
        *untrodden++ = known;

    uint32_t id = paths->shortcuts[known].node;
    Frames frames = framer_frames_below(view, context, known);
    for (size_t i = 0; i < frames.count; i++) {
        if (!frames.at[i].piece)
            id = rows_intern(&tree->nodes,
                             &(TreeNode){.parent = id, .function = frames.at[i].function});
        bool ends_site = frames.at[i].site && (i + 1 == frames.count || !frames.at[i + 1].inlined);
        if (ends_site && untrodden > paths->untrodden)
            paths->shortcuts[*--untrodden] = (Shortcut){origin, id};
    }
    return id;
}

static void add_samples(Tree *tree, View *view)
{
    const Profile *profile = view->profile;
    g_autofree Shortcut *shortcuts = g_new0(Shortcut, profile->stacks.count);
    g_autofree StackId *untrodden = g_new(StackId, profile->stacks.count);
    Paths paths = {shortcuts, rows_new(sizeof(Context), sizeof(Context)), untrodden};
    g_auto(Progress) progress = progress_start("Merging stacks", view->context_count);
    for (size_t i = 0; i < view->context_count; i++) {
        uint32_t id = add_path(tree, view, &paths, view->contexts[i]);
        node_at(tree, id)->self +=
            view_value(view, &profile_tally(profile, view->contexts[i])->cost);
        progress_update(&progress, i);
    }
    rows_clear(&paths.origins);
}

Tree *tree_new(View *view, TreeOrder order)
{
    Tree *tree = g_new(Tree, 1);
    *tree = (Tree){view, rows_new_tree(sizeof(TreeNode))};
    add_samples(tree, view);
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
