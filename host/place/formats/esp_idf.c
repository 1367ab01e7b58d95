/* A linker fragment file for ESP-IDF's ldgen.
 *
 * An entry of the form object:symbol cannot name a clone or a shared section, and is an error where
 * a component already maps that symbol to flash. So each object gets a scheme of its exact
 * sections. The catch-all for flash does not take them, since IRAM comes first in the script. */
#include "base/text.h"
#include "place/plan.h"

#define WORD G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-"

static bool consists_of(const char *text, const char *characters)
{
    return *text && !text[strspn(text, characters)];
}

/* "ARCHIVE OBJECT SECTION", each as ldgen's grammar allows it. */
static char *select_piece(G_GNUC_UNUSED const Image *image, const Piece *piece,
                          G_GNUC_UNUSED const GPtrArray *namesakes)
{
    const char *archive = text_base_name(piece->library), *section = piece->sections[0];
    g_autofree char *object = g_strndup(piece->object, strcspn(piece->object, "."));
    if (!archive || !consists_of(archive, WORD ".$+") || !consists_of(object, WORD) ||
        !(g_ascii_isalpha(*object) || *object == '_') || !consists_of(section, WORD "."))
        return NULL;
    return g_strjoin(" ", archive, object, section, NULL);
}

static int by_text(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static const char *section_of(const char *selector)
{
    return strrchr(selector, ' ') + 1;
}

/* Writes the first selectors, which have one object, and returns the rest. */
static char **write_object(const Plan *plan, char **selectors, unsigned number, FILE *out)
{
    g_auto(GStrv) words = g_strsplit(*selectors, " ", 0);
    g_autofree char *start = g_strndup(*selectors, (size_t)(section_of(*selectors) - *selectors));
    g_autofree char *name = g_strdup_printf("firmprof_placed_%u", number);
    fprintf(out, "\n[sections:%s]\nentries:\n", name);
    for (; *selectors && g_str_has_prefix(*selectors, start); selectors++) {
        if (plan->request.image->machine == EM_XTENSA)
            fprintf(out, "    .literal%s\n", section_of(*selectors) + strlen(".text"));
        fprintf(out, "    %s\n", section_of(*selectors));
    }
    fprintf(out, "\n[scheme:%s]\nentries:\n    %s -> iram0_text\n", name, name);
    fprintf(out, "\n[mapping:%s]\narchive: %s\nentries:\n    %s (%s)\n", name, words[0], words[1],
            name);
    return selectors;
}

static void write_fragment(const Plan *plan, FILE *out)
{
    fputs("# Written by firmprof place. Name it in a component's LDFRAGMENTS.\n#\n", out);
    plan_describe(plan, "# ", out);
    g_autoptr(GPtrArray) selectors = g_ptr_array_new();
    for (guint i = 0; i < plan->units->len; i++) {
        const Unit *unit = plan->units->pdata[i];
        if (!unit->obstacle)
            g_ptr_array_add(selectors, unit->selector);
    }
    g_ptr_array_sort(selectors, by_text);
    g_ptr_array_add(selectors, NULL);
    unsigned number = 0;
    for (char **rest = (char **)selectors->pdata; *rest;)
        rest = write_object(plan, rest, ++number, out);
}

const Fragment fragment_esp_idf = {"esp-idf", .needs_map = true, .select = select_piece,
                                   .write = write_fragment};
