#include "input/resolve.h"

#include <inttypes.h>

typedef struct {
    uint64_t address;
    uint32_t kind;
    SiteId site;
} Resolved;

struct Resolver {
    Profile *profile;
    Modules *modules;
    uint64_t address_mask;
    Rows resolved;
    GHashTable
        *ids; /* of each SourceFunction and LinkedFunction seen: their names are long to hash */
    size_t unresolved;
    uint64_t first_unresolved;
};

Resolver *resolver_new(Profile *profile, Modules *modules)
{
    const Image *image = modules_image(modules);
    if (image) {
        profile->facts.address_size = image->address_size;
        profile->facts.big_endian = image->big_endian;
    }
    Resolver *resolver = g_new(Resolver, 1);
    *resolver =
        (Resolver){profile, modules, image && image->machine == EM_ARM ? ~(uint64_t)1 : UINT64_MAX,
                   .resolved = rows_new(sizeof(Resolved), offsetof(Resolved, site)),
                   .ids = g_hash_table_new(NULL, NULL)};
    return resolver;
}

void resolver_free(Resolver *resolver)
{
    if (!resolver)
        return;
    rows_clear(&resolver->resolved);
    g_hash_table_unref(resolver->ids);
    g_free(resolver);
}

static PositionId add_named_position(Profile *profile, const char *name)
{
    FunctionId function = profile_add_function(profile, (Function){.name = name});
    return profile_add_position(profile, (Position){.function = function});
}

static PositionId add_unresolved(Resolver *resolver, uint64_t address)
{
    if (!resolver->unresolved++)
        resolver->first_unresolved = address;
    char name[24];
    g_snprintf(name, sizeof name, "0x%08" PRIx64, address);
    return add_named_position(resolver->profile, name);
}

static FunctionId add_function(Resolver *resolver, const SourceFunction *source)
{
    FunctionId id = GPOINTER_TO_UINT(g_hash_table_lookup(resolver->ids, source));
    if (!id) {
        id = profile_add_function(resolver->profile,
                                  (Function){source->name, source->file, source->line});
        g_hash_table_insert(resolver->ids, (void *)source, GUINT_TO_POINTER(id));
    }
    return id;
}

static RoutineId add_routine(Resolver *resolver, const LinkedFunction *linked)
{
    RoutineId id = GPOINTER_TO_UINT(g_hash_table_lookup(resolver->ids, linked));
    if (!id) {
        id = profile_add_routine(resolver->profile,
                                 (Routine){linked->linkage_name, linked->section,
                                           linked->output_section, linked->object, linked->library,
                                           linked->module, linked->address, linked->size});
        g_hash_table_insert(resolver->ids, (void *)linked, GUINT_TO_POINTER(id));
    }
    return id;
}

static SiteId add_site(Resolver *resolver, uint64_t address, AddressKind kind, bool inlines)
{
    Profile *profile = resolver->profile;
    Site site = {address, kind == ADDRESS_RETURN ? SITE_RETURN : SITE_PC, 0, 0};
    Location location;
    if (!modules_locate(resolver->modules, address, kind, &location)) {
        site.position = add_unresolved(resolver, address);
        return profile_add_site(profile, site);
    }

    for (size_t i = location.frame_count; i-- > (inlines ? 0 : location.frame_count - 1);) {
        const SourceFrame *frame = &location.frames[i];
        if (inlines && i && frame[-1].piece)
            continue;
        FunctionId function = add_function(resolver, frame->function);
        site.position = profile_add_position(
            profile, (Position){frame->file, frame->line, function, site.position});
    }
    site.routine = add_routine(resolver, location.linked);
    return profile_add_site(profile, site);
}

SiteId resolver_site(Resolver *resolver, uint64_t address, AddressKind kind)
{
    Resolved *row =
        rows_ensure(&resolver->resolved, &(Resolved){address & resolver->address_mask, kind, 0});
    if (!row->site)
        row->site = add_site(resolver, row->address, kind, true);
    return row->site;
}

/* A site in each function from `low` to `high`, and their names. A histogram does not say which
 * instruction ran, so inlined code counts for the function that holds it, as in gprof. */
static StackId list_candidates(Resolver *resolver, uint64_t low, uint64_t high, GString *names)
{
    StackId candidates = 0;
    const SourceFunction *last = NULL;
    for (uint64_t at = low; at < high;) {
        const LinkedFunction *linked = modules_function_from(resolver->modules, at);
        if (!linked || linked->address >= high)
            break;
        at = MAX(at, linked->address);
        if (linked->function != last) {
            SiteId site = add_site(resolver, at, ADDRESS_EXACT, false);
            candidates = profile_add_stack(resolver->profile, candidates, site);
            g_string_append(names, last ? " or " : "");
            g_string_append(names, linked->function->name);
        }
        last = linked->function;
        at = MAX(at + 1, linked->address + linked->size);
    }
    return candidates;
}

void resolver_add_bucket(Resolver *resolver, uint64_t low, uint64_t high, uint64_t count,
                         uint64_t weight)
{
    if (!count)
        return;
    Profile *profile = resolver->profile;
    g_autoptr(GString) names = g_string_new(NULL);
    StackId candidates = list_candidates(resolver, low, high, names);
    profile_add_bucket(profile, (Bucket){low, high, count, candidates});

    Context context = {.stack = candidates, .end = END_FLAT};
    if (!candidates || profile_stack(profile, candidates)->parent) {
        PositionId position =
            candidates ? add_named_position(profile, names->str) : add_unresolved(resolver, low);
        SiteId site = profile_add_site(profile, (Site){low, SITE_PC, position, 0});
        context.stack = profile_add_stack(profile, 0, site);
    }
    profile_add_moment(profile, &(Moment){.context = profile_add_context(profile, context),
                                          .count = count,
                                          .weight = weight});
}

void resolver_warn(const Resolver *resolver)
{
    if (!resolver->unresolved)
        return;
    if (modules_empty(resolver->modules))
        warn_user("addresses are shown in hexadecimal; give --elf to name them");
    else
        warn_user("%zu %s in no known function and shown in hexadecimal, such as 0x%08" PRIx64
                  "; check that the ELF is the one that ran, and add an --elf for code that is "
                  "linked apart, such as a ROM",
                  resolver->unresolved, resolver->unresolved == 1 ? "address is" : "addresses are",
                  resolver->first_unresolved);
}
