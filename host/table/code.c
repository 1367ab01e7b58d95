#include "table/code.h"

#include "image/attributes.h"

static void clear_area(void *area)
{
    g_free(((Area *)area)->units);
}

static void mark(Code *code, uint64_t start, uint64_t size, uint8_t flag)
{
    const Area *area = start <= UINT32_MAX ? code_area_at(code, (uint32_t)start) : NULL;
    if (!area || !size)
        return;
    size = MIN(size, area->start + area->size - start);
    uint8_t *last = code_unit(code, area, (uint32_t)(start + size - 1));
    for (uint8_t *unit = code_unit(code, area, (uint32_t)start); unit <= last; unit++)
        *unit |= flag;
}

/* Code that start-up copies to RAM may sit in a section that is not marked executable. */
static void add_areas(Code *code)
{
    const Image *image = code->image;
    size_t next = 0;
    uint64_t covered = 0;
    for (size_t i = 0; i < image->section_count; i++) {
        const Section *section = &image->sections[i];
        uint64_t end = section->address + section->size;
        bool holds_code = section->executable;
        if (!section->bytes || section->address < covered || end >= UINT32_MAX - 16 ||
            section->address % (1u << code->shift))
            continue;
        for (; next < image->function_count && image->functions[next].address < end; next++)
            holds_code |= image->functions[next].address >= section->address &&
                          !image->functions[next].absolute;
        if (!holds_code)
            continue;
        Area area = {(uint32_t)section->address, (uint32_t)section->size, section->bytes,
                     g_malloc0((section->size >> code->shift) + 4)};
        g_array_append_val(code->areas, area);
        covered = end;
    }
}

static void mark_mappings(Code *code)
{
    const Image *image = code->image;
    for (size_t i = 0; i < image->mapping_count; i++) {
        uint64_t start = image->mappings[i].address;
        uint64_t end = i + 1 < image->mapping_count ? image->mappings[i + 1].address : UINT32_MAX;
        if (image->mappings[i].kind == 'd')
            mark(code, start, end - start, UNIT_DATA);
    }
    g_autoptr(GArray) fill = attributes_xtensa_data(image);
    for (guint i = 0; i < fill->len; i++)
        mark(code, g_array_index(fill, Extent, i).address, g_array_index(fill, Extent, i).size,
             UNIT_DATA);
}

static void mark_symbols(Code *code)
{
    uint64_t covered = 0;
    for (size_t i = 0; i < code->image->function_count; i++) {
        const Symbol *symbol = &code->image->functions[i];
        if (symbol->absolute)
            continue;
        mark(code, symbol->address, 1, symbol->typed ? UNIT_SYMBOL | UNIT_FUNCTION : UNIT_SYMBOL);
        uint64_t start = MAX(covered, symbol->address), end = symbol->address + symbol->size;
        if (start < end && (symbol->typed || (code->isa && code->isa->has_modes))) {
            mark(code, start, end - start, UNIT_IN_SYMBOL);
            covered = end;
        }
    }
}

Code *code_new(const Image *image, enum firmprof_cpu cpu, struct firmprof_range block)
{
    Code *code = g_new(Code, 1);
    *code = (Code){.image = image,
                   .cpu = cpu,
                   .isa = cpu == FIRMPROF_CPU_XTENSA_WINDOWED ? NULL : isa_of(cpu),
                   .shift = firmprof_cpu_shift(cpu),
                   .starts = cpu == FIRMPROF_CPU_CORTEX_M ? 0xA
                             : cpu == FIRMPROF_CPU_ARMV7A ? 0xB
                             : cpu == FIRMPROF_CPU_RISCV  ? 0x5
                                                          : 0xF,
                   .zcmp = attributes_riscv_zcmp(image),
                   .areas = g_array_new(false, false, sizeof(Area))};
    g_array_set_clear_func(code->areas, clear_area);
    add_areas(code);
    for (guint i = 0; i < code->areas->len; i++) {
        const Area *area = &g_array_index(code->areas, Area, i);
        if (!code->largest || area->size > code->largest->size)
            code->largest = area;
    }
    mark_mappings(code);
    mark_symbols(code);
    mark(code, block.start, block.size, UNIT_DATA);
    return code;
}

void code_free(Code *code)
{
    g_array_unref(code->areas);
    g_free(code);
}

const Area *code_find_area(const Code *code, uint32_t address)
{
    guint low = 0, high = code->areas->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        const Area *area = &g_array_index(code->areas, Area, middle);
        if (address < area->start)
            high = middle;
        else if (address - area->start >= area->size)
            low = middle + 1;
        else
            return area;
    }
    return NULL;
}

uint32_t code_with_mode(const Code *code, uint32_t address, uint32_t usual)
{
    if (code->cpu != FIRMPROF_CPU_ARMV7A)
        return address | (code->cpu == FIRMPROF_CPU_CORTEX_M);
    char kind = image_mapping_at(code->image, address & ~1u);
    return (address & ~1u) | (kind == 't' || (kind != 'a' && usual));
}

unsigned code_padding_at(const Code *code, uint32_t address)
{
    uint32_t mode = code_mode(code, address);
    const Area *area = code_area_at(code, address);
    if (!area || !code->isa)
        return 0;
    uint32_t offset = address - mode - area->start, left = area->size - offset;
    for (const Encoding *it = code->isa->padding[mode]; it->size; it++)
        if (it->size <= left && isa_word(area->bytes + offset, it->size) == it->word)
            return it->size;
    return 0;
}
