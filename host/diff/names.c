#include "diff/names.h"

#include "base/progress.h"
#include "base/text.h"

/* Names that one build gives to functions in different files. Any other function is known by its
 * name alone, so that it may move to another file. */
static GHashTable *find_shared_names(const GPtrArray *runs)
{
    GHashTable *shared = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < runs->len; i++) {
        const Profile *profile = ((const DiffRun *)runs->pdata[i])->profile;
        g_autoptr(GHashTable) files = g_hash_table_new(NULL, NULL);
        for (FunctionId id = 1; id < profile->functions.count; id++) {
            const Function *function = profile_function(profile, id);
            const char *file = text_base_name(function->file);
            const char *other = g_hash_table_lookup(files, function->name);
            if (file && other && !g_str_equal(file, other))
                g_hash_table_add(shared, (char *)function->name);
            if (file)
                g_hash_table_insert(files, (char *)function->name, (char *)file);
        }
    }
    return shared;
}

static GArray *add_run(Profile *named, const DiffRun *run, GHashTable *shared, GArray *labels)
{
    const Profile *profile = run->profile;
    GArray *costs = g_array_new(FALSE, TRUE, sizeof(Cost));
    g_autofree SiteId *sites = g_new0(SiteId, profile->functions.count);
    g_auto(Progress) progress = progress_start("Matching stacks", profile->tallies.count);
    for (ContextId id = 1; id < profile->tallies.count; id++) {
        progress_update(&progress, id);
        if (!run->work[id].count)
            continue;
        Frames frames = view_frames(run->view, id);
        if (profile_tally(profile, id)->context.state == STATE_MASKED && frames.count > 1)
            frames.count--; /* masked time is that of the function which masked */
        StackId stack = 0;
        for (const Frame *frame = frames.at; frame != frames.at + frames.count; frame++) {
            SiteId *site = &sites[frame->function];
            if (!*site) {
                const Function *function = profile_function(profile, frame->function);
                bool with_file = g_hash_table_contains(shared, function->name);
                *site = profile_add_named_site(
                    named, function->name, with_file ? text_base_name(function->file) : NULL, 0);
                g_array_set_size(labels, named->functions.count);
                g_array_index(labels, bool, profile_site_function(named, *site)) = !frame->site;
            }
            stack = profile_add_stack(named, stack, *site);
        }
        g_array_set_size(costs, named->stacks.count);
        cost_add(&g_array_index(costs, Cost, stack), &run->work[id]);
    }
    return costs;
}

NamedStacks named_stacks_new(const GPtrArray *runs)
{
    NamedStacks named = {profile_new(),
                         g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref), NULL};
    g_autoptr(GHashTable) shared = find_shared_names(runs);
    GArray *labels = g_array_new(FALSE, TRUE, sizeof(bool));
    g_array_set_size(labels, 1);
    for (guint i = 0; i < runs->len; i++)
        g_ptr_array_add(named.costs, add_run(named.profile, runs->pdata[i], shared, labels));
    for (guint i = 0; i < runs->len; i++)
        g_array_set_size(named.costs->pdata[i], named.profile->stacks.count);
    named.labels = (bool *)g_array_free(labels, FALSE);
    return named;
}

void named_stacks_clear(NamedStacks *named)
{
    g_clear_pointer(&named->profile, profile_free);
    g_clear_pointer(&named->costs, g_ptr_array_unref);
    g_clear_pointer(&named->labels, g_free);
}
