#include "profile/nest.h"

static StackId nested_stack(Profile *profile, Context context, GArray *sites)
{
    g_autofree char *label = context.interrupt == INTERRUPT_UNNUMBERED
                                 ? g_strdup("[interrupt]")
                                 : g_strdup_printf("[interrupt %u]", context.interrupt);
    g_array_set_size(sites, 0);
    for (StackId id = context.stack; id; id = profile_stack(profile, id)->parent)
        g_array_append_vals(sites, &profile_stack(profile, id)->site, 1);
    StackId stack = profile_add_stack(profile, context.interrupted,
                                      profile_add_named_site(profile, label, NULL, 0));
    for (guint i = sites->len; i--;)
        stack = profile_add_stack(profile, stack, g_array_index(sites, SiteId, i));
    return stack;
}

void profile_nest_handlers(Profile *profile)
{
    g_autoptr(GArray) sites = g_array_new(FALSE, FALSE, sizeof(SiteId));
    for (ContextId id = 1; id < profile->tallies.count; id++) {
        Context *context = &((Tally *)rows_at(&profile->tallies, id))->context;
        if (context->in_interrupt)
            context->stack = nested_stack(profile, *context, sites);
    }
    profile->handlers_nested = true;
}
