/* One page that needs nothing else. output/html/ holds its parts. */
#include "output/exporter.h"
#include "output/html/facts.h"

#define WHOLE_FUNCTION_LINES 400

static const char page[] = {
#include "page.html.inc"
};

static const char style[] = {
#include "page.css.inc"
};

/* They share one scope, and main.js starts them. */
static const char *const scripts[] = {
    (const char[]){
#include "words.js.inc"
    },
    (const char[]){
#include "elements.js.inc"
    },
    (const char[]){
#include "profile.js.inc"
    },
    (const char[]){
#include "sums.js.inc"
    },
    (const char[]){
#include "activity.js.inc"
    },
    (const char[]){
#include "timeline_pane.js.inc"
    },
    (const char[]){
#include "boxes.js.inc"
    },
    (const char[]){
#include "flame_pane.js.inc"
    },
    (const char[]){
#include "table_pane.js.inc"
    },
    (const char[]){
#include "calls_pane.js.inc"
    },
    (const char[]){
#include "source_pane.js.inc"
    },
    (const char[]){
#include "main.js.inc"
    },
};

static bool write_html(View *view, const ExportOptions *options, FILE *out, GError **error)
{
    if (view->profile->total.count && !view_require_samples(view, error))
        return false;
    g_autoptr(GArray) listings = listings_new(view, options->sources, NULL, WHOLE_FUNCTION_LINES);
    g_auto(Packed) packed = packed_new(view, listings);
    g_autofree char *facts = html_facts(view, options->title, listings, &packed);
    g_autofree char *bulk = g_base64_encode((const guchar *)packed.bytes->str, packed.bytes->len);

    fprintf(out,
            "%s<style>\n%s</style>\n"
            "<script id=\"facts\" type=\"application/json\">%s</script>\n"
            "<script id=\"packed\" type=\"text/plain\">%s</script>\n<script>\n",
            page, style, facts, bulk);
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++)
        fputs(scripts[i], out);
    fputs("</script>\n", out);
    return true;
}

const Exporter exporter_html = {"html", .needs_timeline = true, .write = write_html};
