#include "input/load.h"

#include "base/contents.h"
#include "input/importer.h"

#define ENTRY(name) extern const Importer importer_##name;
#include "importers.inc"
#undef ENTRY

static const Importer *const importers[] = {
#define ENTRY(name) &importer_##name,
#include "importers.inc"
#undef ENTRY
};

static const Importer *recognise(Input *input, GError **error)
{
    if (!input->size) {
        fail(error, "the file is empty; check that the firmware ran and that the recording did");
        return NULL;
    }
    if (input->size >= SELFMAG && !memcmp(input->bytes, ELFMAG, SELFMAG)) {
        fail(error, "this is an ELF, not a profile; name the capture here and the ELF with --elf");
        return NULL;
    }
    g_autoptr(GString) known = g_string_new(NULL);
    for (Recognition turn = 0; turn < RECOGNITION_COUNT; turn++) {
        for (size_t i = 0; i < G_N_ELEMENTS(importers); i++) {
            if (importers[i]->recognition != turn)
                continue;
            if (importers[i]->recognise(input))
                return importers[i];
            g_string_append_printf(known, "%s%s", known->len ? ", " : "",
                                   importers[i]->description);
        }
    }
    fail(error, "this is not a profile that firmprof knows; give one of: %s", known->str);
    return NULL;
}

static bool load(Input input, unsigned flags, GError **error)
{
    Profile *profile = input.profile;
    if (g_str_equal(input.path, "-"))
        input.path = "standard input";
    profile->keep_timeline |= (flags & LOAD_TIMELINE) != 0;
    g_autoptr(Resolver) resolver = input.resolver = resolver_new(profile, input.modules);
    input.progress = progress_start("Reading", input.size);

    const Importer *importer = recognise(&input, error);
    if (importer)
        profile->facts.origin = profile_string(profile, importer->description);
    bool loaded = importer && importer->load(&input, error);
    progress_clear(&input.progress);
    lines_free(input.lines);
    if (!loaded)
        g_prefix_error(error, "%s: ", input.path);
    else if (!(flags & LOAD_NAMELESS))
        resolver_warn(resolver);
    return loaded;
}

bool profile_load_bytes(Profile *profile, const char *path, const uint8_t *bytes, size_t size,
                        Modules *modules, unsigned flags, GError **error)
{
    return load((Input){path, bytes, size, modules, .profile = profile}, flags, error);
}

bool profile_load_mapped(Profile *profile, const char *path, GMappedFile *file, Modules *modules,
                         unsigned flags, GError **error)
{
    const uint8_t *bytes = (const uint8_t *)g_mapped_file_get_contents(file);
    size_t size = g_mapped_file_get_length(file);
    return load((Input){path, bytes, size, modules, .profile = profile, .mapped = true}, flags,
                error);
}

bool profile_load_into(Profile *profile, const char *path, Modules *modules, unsigned flags,
                       GError **error)
{
    g_autoptr(GMappedFile) file = contents_map(path, error);
    return file && profile_load_mapped(profile, path, file, modules, flags, error);
}

Profile *profile_load(const char *path, Modules *modules, unsigned flags, GError **error)
{
    g_autoptr(Profile) profile = profile_new();
    return profile_load_into(profile, path, modules, flags, error) ? g_steal_pointer(&profile)
                                                                   : NULL;
}
