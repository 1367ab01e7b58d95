#include "image/module.h"

#include "base/text.h"
#include "image/handles.h"
#include "image/spans.h"

Module *module_new(const char *path)
{
    Module *module = g_new0(Module, 1);
    module->names = names_new();
    module->path = names_string(module->names, path);
    return module;
}

void module_free(Module *module)
{
    g_clear_pointer(&module->debug, debug_free);
    g_clear_pointer(&module->objects, objects_free);
    g_clear_pointer(&module->map, map_free);
    image_free(module->image);
    names_free(module->names);
    g_free(module->functions);
    g_free(module);
}

const Symbol *module_symbol_from(Module *module, uint64_t address)
{
    if (!module->symbols) {
        if (!module->image && !module->objects)
            return NULL;
        module->symbols = module->image ? image_symbols(module->image) : module->objects->symbols;
        if (!module->image)
            symbols_index(module->symbols);
        module->functions = g_new0(LinkedFunction, module->symbols->functions->len);
    }
    const GArray *spans = module->symbols->function_spans;
    if (!spans->len)
        return NULL;
    const Span *span = &g_array_index(spans, Span, 0);
    if (address > span->low + module->shift)
        span = spans_from(spans, address - module->shift);
    return span ? &g_array_index(module->symbols->functions, Symbol, span->value) : NULL;
}

/* Without DWARF, statics of one name differ by their source file. A clone is local even when its
 * function is not. */
static const SourceFunction *function_of_symbol(Module *module, const Symbol *symbol)
{
    const char *source = symbol->source;
    size_t stem_length = names_stem_length(symbol->name);
    if (source && symbol->name[stem_length]) {
        g_autofree char *stem = g_strndup(symbol->name, stem_length);
        const Symbol *original = symbols_named(module->symbols, stem);
        source = original && !original->local ? NULL : source;
    }
    return names_function(module->names, names_readable(module->names, symbol->name),
                          names_string(module->names, source), 0);
}

/* What a compiler calls the object of `source` by default. */
static const char *object_of_source(Module *module, const char *source)
{
    const char *name = text_base_name(source), *extension = name ? strrchr(name, '.') : NULL;
    if (!extension)
        return NULL;
    g_autofree char *object = g_strdup_printf("%.*s.o", (int)(extension - name), name);
    return names_string(module->names, object);
}

const LinkedFunction *module_function(Module *module, const Symbol *symbol)
{
    LinkedFunction *linked =
        &module->functions[symbol - (const Symbol *)module->symbols->functions->data];
    if (linked->function)
        return linked;
    if (!module->debug && module->image && module->image->has_debug_info)
        module->debug = debug_new(module->image, module->names);

    const char *unit = NULL;
    const SourceFunction *function =
        module->debug ? debug_function(module->debug, symbol, &unit) : NULL;
    const Section *section =
        module->image ? image_section_at(module->image, symbol->address) : NULL;
    *linked = (LinkedFunction){
        .linkage_name = symbol->name,
        .function = function ? function : function_of_symbol(module, symbol),
        .address = symbol->address + module->shift,
        .size = symbol->size,
        .output_section = section ? section->name : NULL,
        .module = module->path,
    };
    const Placement *placement =
        module->map ? map_placement_at(module->map, symbol->address, linked->output_section) : NULL;
    if (placement) {
        linked->section = placement->section;
        linked->output_section = placement->output_section;
        linked->object = text_base_name(placement->object);
        linked->library = text_base_name(placement->library);
    } else {
        linked->object = object_of_source(module, unit ? unit : symbol->source);
    }
    return linked;
}

void module_frames(Module *module, const LinkedFunction *linked, uint64_t address, GArray *frames)
{
    if (module->debug)
        debug_frames(module->debug, address - module->shift, frames);
    else
        g_array_append_vals(frames, &(SourceFrame){0}, 1);
    g_array_index(frames, SourceFrame, frames->len - 1).function = linked->function;
}

uint64_t module_code_address(const Module *module, uint64_t address)
{
    unsigned machine = module->image     ? module->image->machine
                       : module->objects ? module->objects->machine
                                         : EM_NONE;
    return symbols_has_mode_bit(machine) ? address & ~(uint64_t)1 : address;
}
