#include "input/importer.h"
#include "input/rockbox_file.h"

#define TICK_NANOSECONDS (1000000000 / ROCKBOX_TICK_RATE)

static bool recognise(Input *input)
{
    return rockbox_recognise(input_lines(input));
}

/* A row is about a whole function, not about what may be inlined at its first instruction. */
static SiteId function_site(Input *input, uint64_t address)
{
    Profile *profile = input->profile;
    SiteId entry = resolver_site(input->resolver, address, ADDRESS_EXACT);
    Site site = *profile_site(profile, entry);
    while (profile_position(profile, site.position)->outer)
        site.position = profile_position(profile, site.position)->outer;
    return profile_add_site(profile, site);
}

static bool load(Input *input, GError **error)
{
    g_autofree char *caveat = NULL;
    g_autoptr(GArray) rows = rockbox_read(input_lines(input), &caveat, error);
    if (!rows)
        return false;

    Profile *profile = input->profile;
    for (guint i = 0; i < rows->len; i++) {
        const RockboxRow *row = &g_array_index(rows, RockboxRow, i);
        SiteId site = function_site(input, row->address);
        profile_add_arc(profile, (Arc){0, site, row->calls});
        Context context = {.stack = profile_add_stack(profile, 0, site), .end = END_FLAT};
        if (row->ticks)
            profile_add_moment(profile, &(Moment){.context = profile_add_context(profile, context),
                                                  .count = row->ticks,
                                                  .weight = row->ticks * TICK_NANOSECONDS});
    }
    profile->facts.rate = ROCKBOX_TICK_RATE;
    profile->facts.duration = profile->total.weight;
    if (caveat)
        profile_add_note(profile, caveat);
    return true;
}

const Importer importer_rockbox = {"Rockbox profile.out", RECOGNISED_BY_TEXT, recognise, load};
