#include "image/modules.h"

#include "base/text.h"
#include "image/handles.h"
#include "image/module.h"

struct Modules {
    GPtrArray *list;
    Module *last_mapped; /* the module that objects now join */
    GArray *frames;
};

Modules *modules_new(void)
{
    Modules *modules = g_new0(Modules, 1);
    modules->list = g_ptr_array_new_with_free_func((GDestroyNotify)module_free);
    modules->frames = g_array_new(FALSE, FALSE, sizeof(SourceFrame));
    return modules;
}

void modules_free(Modules *modules)
{
    if (!modules)
        return;
    g_ptr_array_unref(modules->list);
    g_array_unref(modules->frames);
    g_free(modules);
}

/* The module that has the other half of this link, or else a new one. */
static Module *module_for(Modules *modules, const char *path, const Image *image, const Map *map)
{
    for (guint i = modules->list->len; i--;) {
        Module *module = modules->list->pdata[i];
        if (image ? !module->image && map_describes(module->map, image)
                  : !module->map && map_describes(map, module->image))
            return module;
    }
    Module *module = module_new(path);
    g_ptr_array_add(modules->list, module);
    return module;
}

static void add_image(Modules *modules, Image *image, const uint64_t *address)
{
    Module *module = module_for(modules, image->path, image, NULL);
    module->image = image;
    module->path = image->path;
    for (size_t i = image->section_count; address && i--;)
        if (image->sections[i].executable)
            module->shift = *address - image->sections[i].address;
}

static bool add_objects(Modules *modules, GBytes *file, const char *path, GError **error)
{
    Module *module = modules->last_mapped;
    if (!module)
        return fail(error, "%s is not linked; give the linked ELF, or the linker's map before it",
                    path);
    if (!module->objects)
        module->objects = objects_new(module->map);
    return objects_add(module->objects, file, path, module->names, error);
}

static bool add_map(Modules *modules, GBytes *file, const char *path)
{
    g_autoptr(Lines) lines = lines_decode(g_bytes_get_data(file, NULL), g_bytes_get_size(file));
    Map *map = map_parse(lines);
    if (map) {
        modules->last_mapped = module_for(modules, path, NULL, map);
        modules->last_mapped->map = map;
    }
    return map;
}

static bool add_file(Modules *modules, const char *path, const uint64_t *address, GError **error)
{
    g_autoptr(GError) not_elf = NULL;
    g_autoptr(Image) image = image_open(path, &not_elf);
    if (image && (address || !image->relocatable)) {
        if (!image_require_symbols(image, error))
            return false;
        add_image(modules, g_steal_pointer(&image), address);
        return true;
    }
    if (image)
        return add_objects(modules, image_file(image), path, error);

    g_autoptr(GMappedFile) mapped = address ? NULL : g_mapped_file_new(path, FALSE, NULL);
    g_autoptr(GBytes) file = mapped ? g_mapped_file_get_bytes(mapped) : NULL;
    if (file && objects_is_archive(file))
        return add_objects(modules, file, path, error);
    return (file && add_map(modules, file, path)) || fail(error, "%s", not_elf->message);
}

bool modules_add(Modules *modules, const char *argument, GError **error)
{
    const char *at = strrchr(argument, '@');
    if (!at || strchr(at, '/') || g_file_test(argument, G_FILE_TEST_EXISTS))
        return add_file(modules, argument, NULL, error);

    g_autofree char *path = g_strndup(argument, (size_t)(at - argument));
    const char *rest = at + 1;
    uint64_t address;
    if (!text_hex(&rest, &address) || *rest)
        return fail(error, "'%s' is neither a file nor FILE@ADDRESS with a hexadecimal address",
                    argument);
    return add_file(modules, path, &address, error);
}

Modules *modules_open(char *const *arguments, GError **error)
{
    g_autoptr(Modules) modules = modules_new();
    for (; arguments && *arguments; arguments++)
        if (!modules_add(modules, *arguments, error))
            return NULL;
    for (guint i = 0; i < modules->list->len; i++) {
        const Module *module = modules->list->pdata[i];
        if (!module->image && !(module->objects && module->objects->symbols->entries->len)) {
            fail(error,
                 "the map %s describes none of the other files; add the ELF of the same link, or "
                 "follow the map with its .a and .o files",
                 module->path);
            return NULL;
        }
    }
    return g_steal_pointer(&modules);
}

bool modules_empty(const Modules *modules)
{
    return !modules->list->len;
}

const Image *modules_image(const Modules *modules)
{
    for (guint i = 0; i < modules->list->len; i++)
        if (((const Module *)modules->list->pdata[i])->image)
            return ((const Module *)modules->list->pdata[i])->image;
    return NULL;
}

typedef struct {
    Module *module;
    const Symbol *symbol;
    uint64_t address;
    uint64_t gap; /* from the address up to the symbol; 0 if it covers it */
} Match;

/* A ROM's own ELF knows its functions better than the absolute symbols of a program do. */
static Match nearest(Modules *modules, uint64_t address, AddressKind kind, bool exact_byte)
{
    Match best = {.gap = UINT64_MAX};
    for (guint i = 0; i < modules->list->len; i++) {
        Match match = {.module = modules->list->pdata[i], .address = address};
        if (!exact_byte)
            match.address = module_code_address(match.module, address) - (kind == ADDRESS_RETURN);
        if (!(match.symbol = module_symbol_from(match.module, match.address)))
            continue;
        uint64_t start = match.symbol->address + match.module->shift;
        match.gap = start > match.address ? start - match.address : 0;
        if (!best.symbol || match.gap < best.gap ||
            (match.gap == best.gap && match.symbol->absolute <= best.symbol->absolute))
            best = match;
    }
    return best;
}

bool modules_locate(Modules *modules, uint64_t address, AddressKind kind, Location *location)
{
    Match match = nearest(modules, address, kind, false);
    if (match.gap)
        return false;
    const LinkedFunction *linked = module_function(match.module, match.symbol);
    g_array_set_size(modules->frames, 0);
    module_frames(match.module, linked, match.address, modules->frames);
    *location = (Location){linked, (SourceFrame *)modules->frames->data, modules->frames->len};
    return true;
}

const LinkedFunction *modules_function_from(Modules *modules, uint64_t address)
{
    Match match = nearest(modules, address, ADDRESS_EXACT, true);
    return match.symbol ? module_function(match.module, match.symbol) : NULL;
}
