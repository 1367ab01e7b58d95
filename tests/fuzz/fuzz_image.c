/* An ELF: its sections and symbols, the name and lines of each function, and a variable's type.
 * Also an object or an archive, as placed by a map. */
#include "image/module.h"
#include "image/types.h"

static const char map_text[] = "Linker script and memory map\n\n"
                               ".text           0x00001000      0x200\n"
                               " .text          0x00001000      0x100 main.o\n"
                               " .text.main     0x00001100      0x100 libmain.a(main.o)\n";

static void name_functions(Module *module)
{
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(SourceFrame));
    for (size_t i = 0; i < module->image->function_count; i++) {
        const Symbol *function = &module->image->functions[i];
        uint64_t address = function->address + function->size / 2;
        const Symbol *symbol = module_symbol_from(module, address);
        if (symbol)
            module_frames(module, module_function(module, symbol), address, frames);
    }
}

/* The names are those in subject.c. */
static void follow_types(const Image *image)
{
    Type type, member, target;
    uint64_t place;
    if (types_variable(image, "current", &place, &type) && types_target(&type, &target) &&
        types_member(&target, "saved.registers", &place, &member))
        types_target(&member, &target);
    if (types_named(image, "Task", &type) && types_member(&type, "state", &place, &member))
        types_enumerator(&member, "BLOCKED", &(int64_t){0});
}

static void place_objects(GBytes *file)
{
    g_autoptr(Lines) lines = lines_decode((const uint8_t *)map_text, strlen(map_text));
    Module *module = module_new("fuzz");
    module->map = map_parse(lines);
    module->objects = objects_new(module->map);
    const char *path = objects_is_archive(file) ? "libmain.a" : "main.o";
    if (objects_add(module->objects, file, path, module->names, NULL)) {
        const Symbol *symbol = module_symbol_from(module, 0);
        if (symbol)
            module_function(module, symbol);
    }
    module_free(module);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    Image *image = image_from_bytes(bytes, "fuzz", NULL);
    if (image ? image->relocatable : objects_is_archive(bytes))
        place_objects(bytes);
    if (!image)
        return 0;
    Module *module = module_new("fuzz");
    module->image = image;
    name_functions(module);
    follow_types(image);
    module_free(module);
    return 0;
}
