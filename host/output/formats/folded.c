/* One line a stack: root;caller;leaf VALUE. */
#include "base/progress.h"
#include "output/exporter.h"
#include "output/spool.h"
#include "profile/tree.h"

static bool write_folded(View *view, const ExportOptions *options, FILE *out, GError **error)
{
    (void)options;
    if (!view_require_samples(view, error))
        return false;
    g_autoptr(Tree) tree = tree_new(view, TREE_BY_NAME);
    g_autoptr(Spool) spool = spool_new(out);
    g_autoptr(GString) path = g_string_new(NULL);
    g_autoptr(GArray) lengths = g_array_new(FALSE, TRUE, sizeof(size_t)); /* of path, by depth */

    g_auto(Progress) progress = progress_start_writing(out, view_value(view, &view->total));
    uint64_t written = 0;
    unsigned depth = 0;
    for (uint32_t id = 0; (id = tree_next(tree, id, true, &depth));) {
        g_array_set_size(lengths, depth + 1);
        g_string_truncate(path, g_array_index(lengths, size_t, depth - 1));
        if (depth > 1)
            g_string_append_c(path, ';');
        /* The format has no escape for its separator, which Rust's array types contain. */
        for (const char *at = view_function_name(view, tree_node(tree, id)->function); *at; at++)
            g_string_append_c(path, *at == ';' ? ':' : *at);
        g_array_index(lengths, size_t, depth) = path->len;
        if (tree_node(tree, id)->self) {
            spool_bytes(spool, path->str, path->len);
            spool_number(spool, " ", tree_node(tree, id)->self);
            spool_text(spool, "\n");
            progress_update(&progress, written += tree_node(tree, id)->self);
        }
    }
    return true;
}

const Exporter exporter_folded = {"folded", .write = write_folded};
