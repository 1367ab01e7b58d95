#include "place/heat.h"

#include "image/names.h"

/* For inputs that have names alone. A name that several functions bear means none. */
static GHashTable *symbols_by_name(const Image *image)
{
    GHashTable *symbols = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Names *names = names_new();
    for (size_t i = 0; i < image->function_count; i++) {
        const char *name = names_readable(names, image->functions[i].name);
        bool shared = g_hash_table_contains(symbols, name);
        g_hash_table_insert(symbols, g_strdup(name), shared ? NULL : (void *)&image->functions[i]);
    }
    names_free(names);
    return symbols;
}

static Heat locate(const Profile *profile, const Image *image, GHashTable *by_name, StackId leaf)
{
    SiteId id = profile_stack(profile, leaf)->site;
    const Site *site = profile_site(profile, id);
    Heat heat = {.function = profile_site_function(profile, id)};
    if (site->routine) {
        const Routine *routine = profile_routine(profile, site->routine);
        heat.symbol =
            image_function_like(image, routine->linkage_name, routine->address, routine->size);
    }
    /* A named frame that is no symbol was inlined into its caller. */
    for (StackId at = leaf; site->kind == SITE_NAMED && at;
         at = profile_stack(profile, at)->parent) {
        FunctionId function = profile_site_function(profile, profile_stack(profile, at)->site);
        void *symbol;
        if (g_hash_table_lookup_extended(by_name, profile_function(profile, function)->name, NULL,
                                         &symbol))
            return (Heat){symbol, function, {0}};
    }
    return heat;
}

static int by_cost(const void *left, const void *right, void *view)
{
    const Heat *a = left, *b = right;
    uint64_t x = view_value(view, &a->cost), y = view_value(view, &b->cost);
    return (x < y) - (x > y);
}

GArray *heat_by_symbol(const View *view, const Image *image)
{
    const Profile *profile = view->profile;
    g_autoptr(GHashTable) by_name = symbols_by_name(image);
    Rows rows = rows_new(sizeof(Heat), offsetof(Heat, function) + sizeof(FunctionId));
    for (size_t i = 0; i < view->context_count; i++) {
        ContextId id = view->contexts[i];
        const Tally *tally = profile_tally(profile, id);
        if (!tally->context.stack || !view_is_busy(view, id) || view_is_own(view, id))
            continue;
        Heat heat = locate(profile, image, by_name, tally->context.stack);
        cost_add(&((Heat *)rows_ensure(&rows, &heat))->cost, &tally->cost);
    }
    GArray *heats = g_array_new(FALSE, FALSE, sizeof(Heat));
    for (uint32_t id = 1; id < rows.count; id++)
        g_array_append_vals(heats, rows_at(&rows, id), 1);
    rows_clear(&rows);
    g_array_sort_with_data(heats, by_cost, (void *)view);
    return heats;
}
