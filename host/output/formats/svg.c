#include "output/flame.h"

static bool write_svg(View *view, const ExportOptions *options, FILE *out, GError **error)
{
    if (!view_require_samples(view, error))
        return false;
    g_autoptr(Tree) tree = tree_new(view, TREE_BY_NAME);
    return flame_write(tree, NULL, options, out, error);
}

const Exporter exporter_svg = {"svg", .write = write_svg};
