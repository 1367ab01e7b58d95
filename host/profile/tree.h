/* A view's stacks, merged by function. */
#pragma once

#include "profile/view.h"

typedef struct {
    uint32_t parent;
    FunctionId function;
    uint32_t first_child, next_sibling; /* 0 if there is none */
    uint64_t self, total;               /* in the view's metric */
} TreeNode;

typedef enum {
    TREE_BY_NAME,
    TREE_BY_COST, /* dearest first */
} TreeOrder;

/* Node 0 is the root, above every stack. A parent's id is below its children's. */
typedef struct {
    const View *view;
    Rows nodes;
} Tree;

Tree *tree_new(View *view, TreeOrder order);
void tree_free(Tree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tree, tree_free)

static inline const TreeNode *tree_node(const Tree *tree, uint32_t id)
{
    return (const TreeNode *)tree->nodes.data + id;
}

const char *tree_name(const Tree *tree, uint32_t id);

/* The next node depth first, or 0 after the last. `descend` false skips what is below `id`.
 * Keeps *depth, which is 0 at the root. */
uint32_t tree_next(const Tree *tree, uint32_t id, bool descend, unsigned *depth);
