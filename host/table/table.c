#include "table/table.h"

#include "table/memory.h"
#include "table/pack.h"
#include "table/rows.h"

#define MAX_CODE_MEGABYTES 256

/* Only the functions count: the block, checksums and signatures are written after linking. */
static uint32_t identify(const Code *code, uint32_t identity[2])
{
    g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_MD5);
    uint32_t total = 0;
    const Symbol *block = image_symbol(code->image, FIRMPROF_TABLE_SYMBOL);
    for (guint i = 0; i < code->areas->len; i++) {
        const Area *area = &g_array_index(code->areas, Area, i);
        for (uint32_t start = 0, end; start < area->size; start = end) {
            uint8_t inside = area->units[start >> code->shift] & UNIT_IN_SYMBOL;
            for (end = start; end < area->size; end += 1u << code->shift)
                if ((area->units[end >> code->shift] & UNIT_IN_SYMBOL) != inside)
                    break;
            uint32_t address = area->start + start, size = MIN(end, area->size) - start;
            if (block && block->address - address < size)
                size = (uint32_t)(block->address - address);
            if (!inside)
                continue;
            g_checksum_update(hash, (const uint8_t *)&address, sizeof address);
            g_checksum_update(hash, area->bytes + start, size);
            total += size;
        }
    }
    uint8_t digest[16];
    g_checksum_get_digest(hash, digest, &(gsize){sizeof digest});
    memcpy(identity, digest, 2 * sizeof *identity);
    return total;
}

static bool check_size(const Image *image, GError **error)
{
    uint64_t total = 0;
    for (size_t i = 0; i < image->section_count; i++)
        total += image->sections[i].bytes ? image->sections[i].size : 0;
    return total >> 20 < MAX_CODE_MEGABYTES ||
           fail(error, "%s holds more than the %d MB that firmprof can analyse", image->path,
                MAX_CODE_MEGABYTES);
}

static bool add_rom(Packer *packer, const Image *rom, const Code *own, GError **error)
{
    if (!image_require_symbols(rom, error) || !check_size(rom, error))
        return false;
    if (rom->machine != own->image->machine || rom->address_size != own->image->address_size)
        return fail(error, "%s is for another CPU than %s", rom->path, own->image->path);
    g_autoptr(Code) code = code_new(rom, own->cpu, (struct firmprof_range){0});
    g_autoptr(Verdict) verdict = analysis_run(code, NULL);
    packer_add_code(packer, code, verdict);
    return true;
}

/* Linker scripts define bounds and sizes in the same way as a ROM's functions. */
static bool names_layout(const char *name)
{
    static const char *const words[] = {"stack",  "Stack",   "heap",  "Heap", "data",  "_end",
                                        "_start", "_source", "_size", "Size", "_base", "_top"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (name[0] == '_' && strstr(name, words[i]))
            return true;
    return false;
}
static void add_rom_symbols(Packer *packer, const Image *image, const GArray *ram)
{
    for (size_t i = 0; i < image->function_count; i++) {
        const Symbol *symbol = &image->functions[i];
        bool in_rom = symbol->absolute && symbol->address + symbol->size < UINT32_MAX &&
                      !image_section_at(image, symbol->address) &&
                      (symbol->typed || !(names_layout(symbol->name) ||
                                          image_section_at(image, symbol->address - 1)));
        for (guint j = 0; in_rom && !symbol->typed && j < ram->len; j++) {
            struct firmprof_range range = g_array_index(ram, struct firmprof_range, j);
            in_rom = symbol->address - range.start > range.size;
        }
        if (in_rom)
            packer_add_bare(
                packer, (struct firmprof_range){(uint32_t)symbol->address, (uint32_t)symbol->size});
    }
}

Table *table_build(const Image *image, const Image *const *roms, GError **error)
{
    if (!image_require_symbols(image, error) || !check_size(image, error))
        return NULL;
    TableBlock block = {0};
    table_block_read(image, &block, NULL);
    enum firmprof_cpu cpu = table_cpu(image);
    Vectors vectors = memory_vectors(image, cpu);
    g_autoptr(GArray) ram = memory_ram(image, vectors);
    g_autoptr(Code) code = code_new(
        image, cpu, (struct firmprof_range){(uint32_t)block.address, (uint32_t)block.capacity});
    g_autoptr(Verdict) verdict = analysis_run(code, &vectors);

    g_autoptr(Packer) packer = packer_new(code->shift);
    packer_add_code(packer, code, verdict);
    for (; roms && *roms; roms++)
        if (!add_rom(packer, *roms, code, error))
            return NULL;
    add_rom_symbols(packer, image, ram);
    struct firmprof_table *packed = packer_finish(packer, ram);
    if (!packed) {
        fail(error, "the code of %s lies in more than 65,535 separate places", image->path);
        return NULL;
    }

    Table *table = g_new(Table, 1);
    packed->cpu = (uint8_t)cpu;
    *table = (Table){packed, identify(code, packed->identity),
                     g_array_new(false, false, sizeof(TableGap))};
    rows_list_gaps(code, verdict, table->gaps);
    return table;
}

Table *table_build_with_roms(const Image *image, char **rom_paths, GError **error)
{
    g_autoptr(GPtrArray) roms =
        g_ptr_array_new_null_terminated(1, (GDestroyNotify)image_free, true);
    for (; rom_paths && *rom_paths; rom_paths++) {
        Image *rom = image_open(*rom_paths, error);
        if (!rom)
            return NULL;
        g_ptr_array_add(roms, rom);
    }
    return table_build(image, (const Image *const *)roms->pdata, error);
}

void table_free(Table *table)
{
    g_free(table->packed);
    g_array_unref(table->gaps);
    g_free(table);
}
