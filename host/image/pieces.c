#include "image/pieces.h"

#include <dwarf.h>

#include "image/handles.h"

static void clear_piece(void *piece)
{
    g_strfreev(((Piece *)piece)->sections);
}

static int by_address(const void *left, const void *right)
{
    const Piece *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

static void add(GArray *pieces, const Section *output, Piece piece)
{
    uint64_t bits = piece.address | MAX(output->alignment, 1);
    piece.alignment = bits & -bits;
    g_array_append_val(pieces, piece);
}

static void add_from_map(GArray *pieces, const Image *image, const Map *map)
{
    for (guint i = 0; i < map->placements->len; i++) {
        const Placement *input = &g_array_index(map->placements, Placement, i);
        const Section *output = image_section_at(image, input->address);
        if (output && output->executable && g_str_equal(output->name, input->output_section))
            add(pieces, output,
                (Piece){input->address, input->size,
                        .sections = g_strdupv((char *[]){(char *)input->section, NULL}),
                        .object = input->object, .library = input->library});
    }
}

/* GCC records its options. Clang does not, but gives a unit one range for each section. */
static bool may_split_functions(Dwarf_Die *unit)
{
    Dwarf_Attribute attribute;
    const char *producer = dwarf_formstring(dwarf_attr(unit, DW_AT_producer, &attribute));
    return producer && dwarf_srclang(unit) != DW_LANG_Mips_Assembler &&
           (!g_str_has_prefix(producer, "GNU") || strstr(producer, " -ffunction-sections"));
}

/* The section may be named after any alias, as a C++ constructor's is. */
static GHashTable *section_names_by_address(const Image *image)
{
    static const char *const prefixes[] = {".text.", ".text.hot.", ".text.startup.",
                                           ".text.unlikely."};
    GHashTable *names = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL,
                                              (GDestroyNotify)g_strv_builder_unref);
    const GArray *entries = image_symbols(image)->entries;
    for (guint i = 0; i < entries->len; i++) {
        Symbol *symbol = &g_array_index(entries, SymbolEntry, i).symbol;
        if (!symbol->typed)
            continue;
        GStrvBuilder *list = g_hash_table_lookup(names, &symbol->address);
        if (!list)
            g_hash_table_insert(names, &symbol->address, list = g_strv_builder_new());
        for (size_t j = 0; j < G_N_ELEMENTS(prefixes); j++) {
            g_autofree char *name = g_strconcat(prefixes[j], symbol->name, NULL);
            g_strv_builder_add(list, name);
        }
    }
    return names;
}

static void add_from_debug_info(GArray *pieces, const Image *image)
{
    g_autoptr(GHashTable) names = section_names_by_address(image);
    Dwarf_CU *handle = NULL;
    Dwarf_Die unit;
    while (!dwarf_get_units(image_dwarf(image), handle, &handle, NULL, NULL, &unit, NULL)) {
        if (!unit.addr || !may_split_functions(&unit))
            continue;
        Dwarf_Addr base, low, high;
        for (ptrdiff_t at = 0; (at = dwarf_ranges(&unit, at, &base, &low, &high)) > 0;) {
            const Symbol *function = image_function_at(image, low);
            const Section *output = image_section_at(image, low);
            GStrvBuilder *list = g_hash_table_lookup(names, &low);
            if (!output || !list || !function || function->size != high - low)
                continue;
            add(pieces, output, (Piece){low, high - low, .sections = g_strv_builder_end(list)});
            g_hash_table_remove(names, &low); /* each unit that has an inline function lists it */
        }
    }
}

GArray *pieces_find(const Image *image, const Map *map)
{
    GArray *pieces = g_array_new(FALSE, FALSE, sizeof(Piece));
    g_array_set_clear_func(pieces, clear_piece);
    if (map)
        add_from_map(pieces, image, map);
    else if (image->has_debug_info)
        add_from_debug_info(pieces, image);
    g_array_sort(pieces, by_address);
    return pieces;
}

static int holds(const void *key, const void *element)
{
    uint64_t address = *(const uint64_t *)key;
    const Piece *piece = element;
    return address < piece->address ? -1 : address - piece->address >= piece->size;
}

const Piece *pieces_at(const GArray *pieces, uint64_t address)
{
    return pieces->len ? bsearch(&address, pieces->data, pieces->len, sizeof(Piece), holds) : NULL;
}
