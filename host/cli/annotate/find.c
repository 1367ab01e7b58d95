#include "base/text.h"
#include "cli/annotate/annotate.h"

#define SUGGESTIONS 5
#define COMPARED_BYTES 100

/* "name", or "file.c:name" for one of several statics. */
static bool is_named(const Function *function, const char *name)
{
    if (function_matches(function, name))
        return true;
    const char *file = text_base_name(function->file);
    return file && g_str_has_prefix(name, file) && name[strlen(file)] == ':' &&
           function_matches(function, name + strlen(file) + 1);
}

/* By FunctionId. The linker's name for a function, or for a clone of it, will do too. */
static bool *match(const Profile *profile, const char *name)
{
    bool *matches = g_new0(bool, profile->functions.count);
    for (FunctionId id = 1; id < profile->functions.count; id++)
        matches[id] = is_named(profile_function(profile, id), name);
    for (SiteId id = 1; id < profile->sites.count; id++) {
        const Routine *routine = profile_routine(profile, profile_site(profile, id)->routine);
        matches[profile_site_function(profile, id)] |= !g_strcmp0(routine->linkage_name, name);
    }
    return matches;
}

/* The fewest edits that turn `typed` into some part of `name`, whatever the case. */
static size_t distance(const char *typed, const char *name)
{
    size_t length = MIN(strlen(typed), COMPARED_BYTES), best = length, edits[COMPARED_BYTES + 1];
    for (size_t i = 0; i <= length; i++)
        edits[i] = i;
    for (; *name; name++) {
        size_t diagonal = 0;
        for (size_t i = 1; i <= length; i++) {
            size_t replaced = diagonal + (g_ascii_tolower(typed[i - 1]) != g_ascii_tolower(*name));
            diagonal = edits[i];
            edits[i] = MIN(replaced, MIN(edits[i], edits[i - 1]) + 1);
        }
        best = MIN(best, edits[length]);
    }
    return best;
}

/* The nearest names or, if none is near, the dearest. */
static void suggest(const Profile *profile, const GArray *totals, const char *name, GError **error)
{
    size_t tolerated = (MIN(strlen(name), COMPARED_BYTES) + 2) / 3, best = tolerated + 1;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < totals->len; i++) {
        const FunctionTotal *total = &g_array_index(totals, FunctionTotal, i);
        char *other = (char *)profile_function(profile, total->function)->name;
        if (total->label || !total->total.count)
            continue;
        size_t edits = MIN(distance(name, other), tolerated + 1);
        if (edits < best)
            g_ptr_array_set_size(names, 0);
        best = MIN(best, edits);
        if (edits == best && names->len < SUGGESTIONS && !g_ptr_array_find(names, other, NULL))
            g_ptr_array_add(names, other);
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
    if (best <= tolerated)
        fail(error, "no sample is in a function named '%s'; did you mean %s?", name, list);
    else
        fail(error, "no sample is in a function named '%s'%s%s", name,
             *list ? "; the dearest are " : "", list);
}

static int compare_totals(const void *left, const void *right, void *view)
{
    uint64_t a = view_value(view, &((const FunctionTotal *)left)->self);
    uint64_t b = view_value(view, &((const FunctionTotal *)right)->self);
    return (a < b) - (a > b);
}

GArray *annotate_find(View *view, const char *name, GError **error)
{
    g_autoptr(GArray) totals = totals_by_function(view);
    g_array_sort_with_data(totals, compare_totals, view);
    g_autofree bool *matches = match(view->profile, name);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(FunctionTotal));
    for (guint i = 0; i < totals->len; i++) {
        const FunctionTotal *total = &g_array_index(totals, FunctionTotal, i);
        if (matches[total->function] && total->total.count && !total->label)
            g_array_append_vals(found, total, 1);
    }
    if (found->len)
        return g_steal_pointer(&found);
    suggest(view->profile, totals, name, error);
    return NULL;
}
