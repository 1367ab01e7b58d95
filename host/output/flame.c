#include "output/flame.h"

#include <inttypes.h>
#include <math.h>

#include "base/progress.h"
#include "output/trust.h"
#include "output/words.h"

#define MARGIN 10
#define CHARACTER_WIDTH 0.61 /* of a monospaced font, in its size */
/* A larger tree loses its frames of under a tenth of a pixel, to stay quick in a browser. */
#define WHOLE_TREE_NODES 30000

static const char script[] = {
#include "flame.js.inc"
};

typedef struct {
    const Tree *tree;
    const double *before;
    FILE *out;
    int width, font_size, row, height;
    double scale;  /* pixels for each unit of the metric */
    double least;  /* the smallest total that is drawn */
    double change; /* the largest, in a differential graph */
} Flame;

/* XML has no way to write these two characters, even as references. */
static char *escape(const char *text, gssize length)
{
    g_autoptr(GString) valid = g_string_new_len(text, length < 0 ? (gssize)strlen(text) : length);
    g_string_replace(valid, "\xEF\xBF\xBE", "\xEF\xBF\xBD", 0);
    g_string_replace(valid, "\xEF\xBF\xBF", "\xEF\xBF\xBD", 0);
    return g_markup_escape_text(valid->str, -1);
}

static bool drawn(const Flame *flame, uint32_t id)
{
    uint64_t total = tree_node(flame->tree, id)->total;
    return total && (double)total >= flame->least;
}

static double change_of(const Flame *flame, uint32_t id)
{
    return (double)tree_node(flame->tree, id)->total - flame->before[id];
}

static unsigned rgb(double red, double green, double blue)
{
    return (unsigned)red << 16 | (unsigned)green << 8 | (unsigned)blue;
}

/* A function has one colour wherever it appears, and labels are set apart by cool ones. */
static unsigned colour(const Flame *flame, uint32_t id)
{
    if (flame->before) {
        double change = change_of(flame, id);
        double pale = 236 - 140 * sqrt(fabs(change) / fmax(flame->change, 1e-9));
        return change > 0 ? rgb(240, pale, pale) : rgb(pale, pale / 2 + 118, 240);
    }
    const char *name = tree_name(flame->tree, id);
    if (!id || g_str_equal(name, "[sleep]") || g_str_equal(name, "[waiting]"))
        return 0xD5DBE3;
    if (*name == '[')
        return g_str_has_prefix(name, "[incomplete") || g_str_equal(name, "[masked]") ||
                       g_str_equal(name, "[hidden interrupt]")
                   ? 0xD9C2F0
                   : 0xA9CCEE;
    uint32_t hash = g_str_hash(name) * 0x9E3779B1U;
    double warmth = (hash >> 24) / 255.0, light = (hash >> 16 & 0xFF) / 255.0;
    return rgb(238 + 17 * light, 125 + 90 * warmth, 70 + 40 * light);
}

static void write_label(const Flame *flame, const char *name, double x, int y, double width)
{
    glong room = (glong)((width - 6) / (CHARACTER_WIDTH * flame->font_size));
    if (room < 3) {
        fputs("<text/>", flame->out);
        return;
    }
    bool cut = g_utf8_strlen(name, -1) > room;
    g_autofree char *label =
        escape(name, cut ? g_utf8_offset_to_pointer(name, room - 1) - name : -1);
    fprintf(flame->out, "<text x=\"%.1f\" y=\"%d\">%s%s</text>", x + 3, y + flame->font_size, label,
            cut ? "…" : "");
}

static void write_frame(const Flame *flame, uint32_t id, unsigned depth, uint64_t start)
{
    const View *view = flame->tree->view;
    const char *name = tree_name(flame->tree, id);
    uint64_t total = tree_node(flame->tree, id)->total;
    g_autofree char *text = escape(name, -1);
    fprintf(flame->out,
            "<g data-start=\"%" PRIu64 "\" data-total=\"%" PRIu64 "\"><title>%s (%s, %s", start,
            total, text, words_amount(view, (double)total).text,
            words_share((double)total / (double)tree_node(flame->tree, 0)->total).text);
    if (flame->before && flame->before[id] > 0)
        fprintf(flame->out, ", %+.1f%% from %s", 100 * change_of(flame, id) / flame->before[id],
                words_amount(view, flame->before[id]).text);
    else if (flame->before)
        fputs(", new", flame->out);

    double x = MARGIN + (double)start * flame->scale, width = (double)total * flame->scale;
    int y = flame->height - ((int)depth + 3) * flame->row;
    fprintf(flame->out,
            ")</title><rect x=\"%.2f\" y=\"%d\" width=\"%.2f\" height=\"%d\" fill=\"#%06x\"/>", x,
            y, width, flame->row - 1, colour(flame, id));
    write_label(flame, name, x, y, width);
    fputs("</g>\n", flame->out);
}

static void write_frames(const Flame *flame, unsigned deepest)
{
    g_autofree uint64_t *starts = g_new0(uint64_t, deepest + 2); /* of the next frame, by depth */
    g_auto(Progress) progress =
        progress_start_writing(flame->out, tree_node(flame->tree, 0)->total);
    unsigned depth = 0;
    uint32_t id = 0;
    do {
        if (drawn(flame, id)) {
            write_frame(flame, id, depth, starts[depth]);
            starts[depth + 1] = starts[depth];
            progress_update(&progress, starts[depth]);
        }
        starts[depth] += tree_node(flame->tree, id)->total;
    } while ((id = tree_next(flame->tree, id, drawn(flame, id), &depth)));
}

/* The facts that fit on one line, then each warning. */
static GPtrArray *captions(const View *view)
{
    GPtrArray *found = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) facts = g_string_new(NULL);
    g_autoptr(GArray) lines = trust_lines(view);
    const char *const brief[] = {"Duration", "Samples", "Lost", "Stacks", "Weighed by", NULL};
    for (guint i = 0; i < lines->len; i++) {
        const TrustLine *line = &g_array_index(lines, TrustLine, i);
        if (!line->label)
            g_ptr_array_add(found, escape(line->text, -1));
        else if (g_strv_contains(brief, line->label))
            g_string_append_printf(facts, "%s%s: %s", facts->len ? " · " : "", line->label,
                                   line->text);
    }
    g_ptr_array_insert(found, 0, escape(facts->str, -1));
    return found;
}

static void write_head(const Flame *flame, const char *title, const GPtrArray *lines)
{
    FILE *out = flame->out;
    int row = flame->row, box = MIN(16 * flame->font_size, flame->width / 3);
    g_autofree char *heading = escape(title, -1);
    fprintf(out,
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
            "viewBox=\"0 0 %d %d\" font-family=\"monospace\" font-size=\"%d\" fill=\"#1f2328\">\n"
            "<style>#frames g,#reset{cursor:pointer}#frames g:hover rect{stroke:#1f2328}"
            "#frames .match rect{fill:#e879f9}.outer{opacity:.55}.hidden{display:none}"
            "input{box-sizing:border-box;width:100%%;height:100%%;font:inherit}</style>\n"
            "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
            "<text x=\"%d\" y=\"%d\" font-size=\"%d\" font-weight=\"bold\">%s</text>\n",
            flame->width, flame->height, flame->width, flame->height, flame->font_size, MARGIN,
            3 * row / 2, flame->font_size * 4 / 3, heading);
    for (guint i = 0; i < lines->len; i++)
        fprintf(out, "<text x=\"%d\" y=\"%d\" fill=\"%s\">%s</text>\n", MARGIN,
                ((int)i + 3) * row - 4, i ? "#b42318" : "#59636e", (const char *)lines->pdata[i]);

    int right = flame->width - MARGIN, bottom = flame->height - row * 2 / 3;
    fprintf(
        out,
        "<text id=\"reset\" class=\"hidden\" x=\"%d\" y=\"%d\" text-anchor=\"end\" "
        "fill=\"#0969da\">Reset zoom</text>\n"
        "<foreignObject id=\"box\" class=\"hidden\" x=\"%d\" y=\"%d\" width=\"%d\" height=\"%d\">"
        "<input xmlns=\"http://www.w3.org/1999/xhtml\" id=\"search\" type=\"search\" "
        "placeholder=\"Search (/)\" aria-label=\"Search\"/></foreignObject>\n"
        "<text id=\"details\" x=\"%d\" y=\"%d\"/>\n"
        "<text id=\"matched\" x=\"%d\" y=\"%d\" text-anchor=\"end\"/>\n",
        right - box - MARGIN, 3 * row / 2, right - box, row / 2, box, 3 * row / 2, MARGIN, bottom,
        right, bottom);
}

/* Returns the depth of the deepest frame drawn. */
static unsigned survey(Flame *flame)
{
    unsigned depth = 0, deepest = 0;
    uint32_t id = 0;
    do {
        if (drawn(flame, id))
            deepest = MAX(deepest, depth);
        if (flame->before)
            flame->change = fmax(flame->change, fabs(change_of(flame, id)));
    } while ((id = tree_next(flame->tree, id, drawn(flame, id), &depth)));
    return deepest;
}

bool flame_write(const Tree *tree, const double *before, const ExportOptions *options, FILE *out,
                 GError **error)
{
    Flame flame = {tree, before, out, options->width ? options->width : 1200,
                   .font_size = options->font_size ? options->font_size : 12};
    if (flame.width < 100 || flame.width > 1000000)
        return fail(error, "the width must be from 100 to 1000000 pixels");
    if (flame.font_size < 2 || flame.font_size > 200)
        return fail(error, "the font size must be from 2 to 200 pixels");
    if (!tree_node(tree, 0)->total)
        return fail(error, "the samples weigh nothing; try --metric samples");
    flame.scale = (flame.width - 2.0 * MARGIN) / (double)tree_node(tree, 0)->total;
    flame.least = tree->nodes.count > WHOLE_TREE_NODES ? 0.1 / flame.scale : 0;
    flame.row = flame.font_size + flame.font_size / 3 + 1;

    g_autoptr(GPtrArray) lines = captions(tree->view);
    unsigned deepest = survey(&flame);
    flame.height = (int)(deepest + lines->len + 6) * flame.row;
    write_head(&flame, options->title, lines);
    fprintf(out, "<g id=\"frames\" data-character=\"%.2f\">\n", CHARACTER_WIDTH * flame.font_size);
    write_frames(&flame, deepest);
    fprintf(out, "</g>\n<script><![CDATA[\n%s]]></script>\n</svg>\n", script);
    return true;
}
