#include "cli/profiled.h"

#include <inttypes.h>

#include "base/text.h"
#include "input/stream/decoder.h"
#include "table/table.h"

Image *profiled_open(const char *argument)
{
    const char *at = g_file_test(argument, G_FILE_TEST_EXISTS) ? NULL : strrchr(argument, '@');
    g_autofree char *path = at ? g_strndup(argument, (gsize)(at - argument)) : g_strdup(argument);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? image_open(path, NULL) : NULL;
}

bool profiled_check(const Profile *profile, const Image *image, GError **error)
{
    TableBlock block;
    if (!profile->facts.identity || !table_block_read(image, &block, NULL))
        return true;
    uint64_t identity = decoder_identity(image, &block, !profile->facts.unprepared);
    return identity == profile->facts.identity ||
           fail(error,
                "%s is from another build: its identity is %016" PRIx64
                " and the profile's is %016" PRIx64 "; give the ELF that was profiled with --elf",
                image->path, identity, profile->facts.identity);
}

char **profiled_paths(char **elves, const char *module, const char *input)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    if (elves)
        g_strv_builder_addv(paths, (const char **)elves);
    if (module) {
        g_autofree char *folder = g_path_get_dirname(input);
        g_autofree char *beside = g_build_filename(folder, text_base_name(module), NULL);
        g_strv_builder_add_many(paths, module, beside, NULL);
    }
    return g_strv_builder_end(paths);
}
