#include <inttypes.h>

#include "image/attributes.h"
#include "image/cfi.h"
#include "table/table.h"

bool table_block_read(const Image *image, TableBlock *block, GError **error)
{
    if (!image_require_symbols(image, error))
        return false;
    const Symbol *symbol = image_symbol(image, FIRMPROF_TABLE_SYMBOL);
    if (!symbol)
        return fail(error,
                    "%s does not contain the firmprof library; compile firmprof.c into the "
                    "firmware and call firmprof_start(), or the linker drops it",
                    image->path);

    struct firmprof_table header;
    const uint8_t *bytes = image_bytes(image, symbol->address, symbol->size);
    if (!bytes || symbol->size < sizeof header)
        return fail(error,
                    "%s does not store the contents of " FIRMPROF_TABLE_SYMBOL
                    "; let the linker script place it with the other constants",
                    image->path);
    memcpy(&header, bytes, sizeof header);
    if (image->big_endian && header.cpu != FIRMPROF_CPU_OTHER)
        return fail(error,
                    "%s is big-endian, where firmprof cannot walk stacks; for flat samples, build "
                    "with FIRMPROF_ARCH=\"arch/other/arch.h\"",
                    image->path);
    /* Such a block is never prepared, so its other words are zero. */
    if (image->big_endian)
        header.magic = GUINT32_SWAP_LE_BE(header.magic);
    if (header.magic != FIRMPROF_TABLE_MAGIC || header.cpu > FIRMPROF_CPU_XTENSA_WINDOWED)
        return fail(error,
                    "%s was built with another version of the firmprof library; rebuild it with "
                    "the one that came with firmprof " FIRMPROF_VERSION,
                    image->path);

    *block = (TableBlock){symbol->address,   symbol->size,
                          header.cpu,        header.used_bytes != 0,
                          header.used_bytes, {header.identity[0], header.identity[1]}};
    return true;
}

/* A larger block moves the code after it, which can add veneers and padding. */
uint32_t table_bytes_to_reserve(const Table *table)
{
    uint32_t used = table->packed->used_bytes;
    return (used + used / 64 + 128 + 63) & ~63u;
}

/* The C library brings debug information of its own, so look at what the user compiled. */
static bool lacks_own_debug_info(const Image *image)
{
    static const char *const names[] = {"firmprof_start", "main", "app_main"};
    bool lacks = false;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const Symbol *function = image_symbol(image, names[i]);
        if (function && cfi_covers(image, function->address))
            return false;
        lacks |= function && function->address;
    }
    return lacks;
}

bool table_commit(Patch *patch, const Image *image, const TableBlock *block, const Table *table,
                  GError **error)
{
    if (table->packed->cpu != FIRMPROF_CPU_OTHER && lacks_own_debug_info(image))
        return fail(error,
                    "only the libraries in %s have debug information; compile with -g, which does "
                    "not change the code",
                    image->path);
    uint32_t used = table->packed->used_bytes;
    if (image->big_endian)
        return fail(error, "%s is big-endian, so its samples are flat; leave it unprepared",
                    image->path);
    if (used > block->capacity)
        return fail(error,
                    "the unwind table of %s takes %" PRIu32 " bytes, but only %" PRIu64
                    " are reserved; build again with FIRMPROF_TABLE_BYTES=%" PRIu32,
                    image->path, used, block->capacity, table_bytes_to_reserve(table));
    g_autofree uint8_t *bytes = g_malloc0(block->capacity);
    memcpy(bytes, table->packed, used);
    return patch_commit(patch, block->address, bytes, block->capacity, error);
}

bool table_write(const Image *image, const TableBlock *block, const Table *table, GError **error)
{
    g_autoptr(Patch) patch = patch_begin(image);
    return table_commit(patch, image, block, table, error);
}

static bool is_windowed(const Image *image)
{
    enum {
        ENTRY_OPCODE = 0x36
    };
    size_t functions = 0, entries = 0;
    for (size_t i = 0; i < image->function_count; i++) {
        const uint8_t *first = image_bytes(image, image->functions[i].address, 1);
        if (first && image->functions[i].typed) {
            functions++;
            entries += *first == ENTRY_OPCODE;
        }
    }
    return 2 * entries > functions;
}

enum firmprof_cpu table_cpu(const Image *image)
{
    TableBlock block = {0};
    if (image->address_size != 4 || image->big_endian)
        return FIRMPROF_CPU_OTHER;
    if (table_block_read(image, &block, NULL))
        return block.cpu;
    switch (image->machine) {
    case EM_ARM:
        return attributes_arm_profile(image) == 'M' ? FIRMPROF_CPU_CORTEX_M : FIRMPROF_CPU_ARMV7A;
    case EM_RISCV:
        return FIRMPROF_CPU_RISCV;
    case EM_XTENSA:
        return is_windowed(image) ? FIRMPROF_CPU_XTENSA_WINDOWED : FIRMPROF_CPU_XTENSA_CALL0;
    default:
        return FIRMPROF_CPU_OTHER;
    }
}
