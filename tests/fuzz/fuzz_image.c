/* An ELF: its sections and symbols, and the name and lines of each function. */
#include "image/module.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new_static(data, size);
    Image *image = image_from_bytes(bytes, "fuzz", NULL);
    if (!image)
        return 0;
    Module *module = module_new("fuzz");
    module->image = image;
    g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(SourceFrame));
    for (size_t i = 0; i < image->function_count; i++) {
        uint64_t address = image->functions[i].address + image->functions[i].size / 2;
        const Symbol *symbol = module_symbol_from(module, address);
        if (symbol)
            module_frames(module, module_function(module, symbol), address, frames);
    }
    module_free(module);
    return 0;
}
