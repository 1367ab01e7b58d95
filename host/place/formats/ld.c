/* Input section descriptions for GNU ld, to INCLUDE in the output section of the fast RAM. */
#include <inttypes.h>

#include "base/text.h"
#include "place/plan.h"

/* A character that ld's syntax would claim becomes a wildcard. */
static void append_name(GString *text, const char *name)
{
    for (; *name; name++)
        g_string_append_c(text, g_ascii_isalnum(*name) || strchr("._$+-/", *name) ? *name : '?');
}

static bool tells_apart(const char *end, const Piece *piece, const GPtrArray *namesakes)
{
    for (guint i = 0; i < namesakes->len; i++) {
        const Piece *other = namesakes->pdata[i];
        if (other != piece && g_str_has_suffix(other->object, end))
            return false;
    }
    return true;
}

/* As little of the object's path as is needed, so that the build may move to another folder. */
static void append_object(GString *text, const Piece *piece, const GPtrArray *namesakes)
{
    const char *path = piece->object, *end = text_base_name(path);
    const char *partition = strstr(end, ".ltrans"); /* what comes before it is random */
    end = partition ? partition : end;
    while (end != path && !tells_apart(end, piece, namesakes))
        while (--end != path && *end != '/' && *end != '\\')
            continue;
    if (tells_apart(end, piece, namesakes))
        g_string_append_c(text, '*');
    append_name(text, end);
}

static char *select_piece(const Image *image, const Piece *piece, const GPtrArray *namesakes)
{
    GString *text = g_string_new(NULL);
    if (!piece->object || (namesakes->len == 1 && !g_str_equal(piece->sections[0], ".text"))) {
        g_string_append_c(text, '*');
    } else if (piece->library) {
        g_string_append_c(text, '*');
        append_name(text, text_base_name(piece->library));
        g_string_append_c(text, ':');
        append_name(text, piece->object);
    } else {
        append_object(text, piece, namesakes);
    }
    g_string_append_c(text, '(');
    for (char **section = piece->sections; *section; section++) {
        if (image->machine == EM_XTENSA && g_str_has_prefix(*section, ".text")) {
            g_string_append(text, ".literal");
            append_name(text, *section + strlen(".text"));
            g_string_append_c(text, ' ');
        }
        append_name(text, *section);
        g_string_append_c(text, section[1] ? ' ' : ')');
    }
    return g_string_free(text, FALSE);
}

static void write_fragment(const Plan *plan, FILE *out)
{
    fputs("/* Written by firmprof place. INCLUDE it in the output section that start-up copies to\n"
          " * the fast RAM. That section must come before .text in the script.\n *\n",
          out);
    plan_describe(plan, " * ", out);
    fputs(" */\n. = ALIGN(4);\n" PLACED_START " = .;\n", out);
    for (guint i = 0; i < plan->units->len; i++) {
        const Unit *unit = plan->units->pdata[i];
        if (!unit->obstacle)
            fprintf(out, "%s\n", unit->selector);
    }
    fprintf(
        out,
        PLACED_END
        " = .;\n"
        "ASSERT(" PLACED_END " != " PLACED_START ",\n"
        "    \"firmprof: nothing moved; the section that includes the fragment must come before "
        ".text\");\n"
        "ASSERT(ABSOLUTE(" PLACED_END ") <= ABSOLUTE(" PLACED_START ") + %" PRIu64 ",\n"
        "    \"firmprof: the placed code has outgrown its budget; run firmprof place again\");\n",
        plan->request.budget);
}

const Fragment fragment_ld = {"ld", .copied_by_start_up = true, .select = select_piece,
                              .write = write_fragment};
