/* Finds the very code that was profiled: another build's would mislead. */
#include <inttypes.h>

#include "base/text.h"
#include "cli/annotate/annotate.h"
#include "input/stream/decoder.h"
#include "table/table.h"

/* NULL for anything else, such as a map. Takes FILE@ADDRESS, as --elf does. */
static Image *open_elf(const char *argument)
{
    const char *at = g_file_test(argument, G_FILE_TEST_EXISTS) ? NULL : strrchr(argument, '@');
    g_autofree char *path = at ? g_strndup(argument, (gsize)(at - argument)) : g_strdup(argument);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? image_open(path, NULL) : NULL;
}

/* An image without the library, such as a ROM, has no identity to differ. */
static bool check_build(const Profile *profile, const Image *image, GError **error)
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

bool annotate_check_elves(const Annotation *annotation, GError **error)
{
    /* As in a recording, the first is the firmware. */
    for (char **elf = annotation->elves; elf && *elf; elf++) {
        g_autoptr(Image) image = open_elf(*elf);
        if (image)
            return check_build(annotation->view->profile, image, error);
    }
    return true;
}

/* A module may have been loaded away from its link address, but a function keeps its size. */
static const Symbol *find_routine(const Image *image, const Routine *routine)
{
    const Symbol *found = NULL;
    for (size_t i = 0; i < image->function_count; i++) {
        const Symbol *symbol = &image->functions[i];
        if (symbol->size == routine->size && !g_strcmp0(symbol->name, routine->linkage_name) &&
            (!found || symbol->address == routine->address))
            found = symbol;
    }
    return found;
}

/* Those given, then the one recorded, then one of its name beside the input. */
static char **candidates(const Annotation *annotation, const Routine *routine)
{
    g_autoptr(GStrvBuilder) paths = g_strv_builder_new();
    if (annotation->elves)
        g_strv_builder_addv(paths, (const char **)annotation->elves);
    if (routine->module) {
        g_autofree char *folder = g_path_get_dirname(annotation->input);
        g_autofree char *beside = g_build_filename(folder, text_base_name(routine->module), NULL);
        g_strv_builder_add_many(paths, routine->module, beside, NULL);
    }
    return g_strv_builder_end(paths);
}

GArray *annotate_disassemble(const Annotation *annotation, const Routine *routine, GError **error)
{
    g_autoptr(GError) mismatch = NULL;
    g_auto(GStrv) paths = candidates(annotation, routine);
    for (char **path = paths; *path; path++) {
        g_autoptr(Image) image = open_elf(*path);
        if (!image || !check_build(annotation->view->profile, image, mismatch ? NULL : &mismatch))
            continue;
        const Symbol *symbol = find_routine(image, routine);
        if (!symbol)
            continue;
        GArray *code = disassemble(image, table_cpu(image), symbol, annotation->objdump, error);
        for (guint i = 0; code && i < code->len; i++)
            g_array_index(code, Instruction, i).address += routine->address - symbol->address;
        return code;
    }
    fail(error, "%s",
         mismatch ? mismatch->message
                  : "the ELF that holds this code was not found; name it with --elf");
    return NULL;
}
