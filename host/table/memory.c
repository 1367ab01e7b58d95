#include "table/memory.h"

#include "table/isa/isa.h"

enum {
    MAX_RANGES = 32,
    ALIGNMENT_BYTES = 256,      /* a smaller gap between sections is no hole in the memory map */
    SAME_RAM_BYTES = 512 << 10, /* a stack further than this from any data may be in another RAM */
    WINDOW_BYTES = 64 << 10,
    MAX_STATED_BYTES = 16 << 20,
};

static uint32_t word_at(const Image *image, uint64_t address)
{
    const uint8_t *bytes = image_bytes(image, address, 4);
    return bytes ? isa_word(bytes, 4) : 0;
}

static bool is_handler(const Image *image, uint32_t vector)
{
    const Symbol *function = image_function_at(image, vector - 1);
    return vector & 1 && function && function->address == vector - 1;
}

static Vectors with_handlers(const Image *image, Vectors vectors, uint64_t table)
{
    enum {
        CORE_VECTORS = 16,
        MAX_VECTORS = 512
    };
    uint32_t count = 2;
    for (; count < MAX_VECTORS && image_bytes(image, table, 4 * count + 4); count++) {
        uint32_t word = word_at(image, table + 4 * count);
        if (count >= CORE_VECTORS && word && !is_handler(image, word))
            break;
    }

    vectors.handlers = (uint32_t)table + 8;
    vectors.handler_count = count - 2;
    return vectors;
}

/* The table starts a section, or follows a boot header such as the RP2040's. */
Vectors memory_vectors(const Image *image, enum firmprof_cpu cpu)
{
    Vectors found = {0};
    for (size_t i = 0; cpu == FIRMPROF_CPU_CORTEX_M && i < image->section_count; i++) {
        const Section *section = &image->sections[i];
        for (uint64_t offset = 0; offset < MIN(section->size, 4097); offset += 128) {
            uint64_t table = section->address + offset;
            Vectors here = {.stack_top = word_at(image, table), .reset = word_at(image, table + 4)};
            uint32_t fault = word_at(image, table + 12);
            if (!here.stack_top || here.stack_top % 4 || !is_handler(image, here.reset))
                continue;
            if (here.reset == image->entry)
                return with_handlers(image, here, table);
            if (!found.reset && !offset && !section->writable && is_handler(image, fault))
                found = with_handlers(image, here, table);
        }
    }
    return found;
}

static uint32_t stack_top(const Image *image, Vectors vectors)
{
    static const char *const names[] = {
        "__StackTop", "_estack",      "__stack",    "__stack_top", "_stack_top",   "__stack_top__",
        "_StackTop",  "__initial_sp", "_vStackTop", "_eusrstack",  "__stack_end__"};
    for (size_t i = 0; !vectors.stack_top && i < G_N_ELEMENTS(names); i++) {
        const Symbol *symbol = image_symbol(image, names[i]);
        if (symbol)
            return (uint32_t)(symbol->address + symbol->size) & ~3u;
    }
    return vectors.stack_top;
}

/* ESP-IDF marks its flash writable, and keeps ranges free with sections that no memory backs. */
static bool is_ram(const Section *section)
{
    return section->writable && section->address + section->size <= UINT32_MAX &&
           !strstr(section->name, "dummy") && !strstr(section->name, "noload") &&
           !strstr(section->name, "flash");
}

static uint32_t stack_bottom(const Image *image, uint32_t top)
{
    /* Without a section nearby, go no lower than where a RAM that ends at `top` could start. */
    uint32_t rounded = (top + 1023) & ~1023u;
    uint32_t bottom = rounded ? rounded - MIN(rounded & -rounded, WINDOW_BYTES) : top;
    uint32_t own = top;
    for (size_t i = image->section_count; i--;) {
        const Section *section = &image->sections[i];
        uint64_t end = section->address + section->size;
        if (!is_ram(section) || section->address >= top)
            continue;
        if (end >= top || strstr(section->name, "stack"))
            own = own - MIN(end, own) <= SAME_RAM_BYTES ? (uint32_t)section->address : own;
        else if (own - MIN(end, own) <= SAME_RAM_BYTES)
            return (uint32_t)MIN(end, own);
    }
    return own < top ? own : bottom;
}

/* Memory runs unbroken from the stack's stated limit to its top. */
static uint32_t stated_bottom(const Image *image, uint32_t top)
{
    static const char *const names[] = {"__StackLimit",   "__stack_limit", "_sstack",
                                        "__stack_bottom", "_stack_bottom", "__heap_end"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const Symbol *symbol = image_symbol(image, names[i]);
        if (symbol && top - symbol->address <= MAX_STATED_BYTES)
            return (uint32_t)symbol->address;
    }
    return top;
}

static void add_range(GArray *ranges, uint64_t start, uint64_t end)
{
    start = (start + 3) & ~3ull;
    end &= ~3ull;
    struct firmprof_range range = {(uint32_t)start, (uint32_t)(MAX(start, end) - start)};
    if ((range.size || !ranges->len) && ranges->len < MAX_RANGES)
        g_array_append_val(ranges, range);
}

/* Threads may have their stacks on the heap, or in RAM that only the user can name. */
static void add_named_ranges(GArray *ranges, const Image *image)
{
    static const char *const names[][2] = {{"firmprof_ram_start", "firmprof_ram_end"},
                                           {"__heap_start", "__heap_end"},
                                           {"_heap_start", "_heap_end"},
                                           {"__heap_start__", "__heap_end__"},
                                           {"__HeapBase", "__HeapLimit"},
                                           {"_pvHeapStart", "_pvHeapLimit"}};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const Symbol *start = image_symbol(image, names[i][0]);
        const Symbol *end = image_symbol(image, names[i][1]);
        if (start && end && end->address - start->address <= INT32_MAX)
            add_range(ranges, start->address, end->address);
    }
}

GArray *memory_ram(const Image *image, Vectors vectors)
{
    GArray *ranges = g_array_new(false, false, sizeof(struct firmprof_range));
    uint32_t top = stack_top(image, vectors);
    add_range(ranges, MIN(stack_bottom(image, top), stated_bottom(image, top)), top);

    uint64_t start = 0, end = 0;
    for (size_t i = 0; i < image->section_count; i++) {
        const Section *section = &image->sections[i];
        if (!is_ram(section))
            continue;
        if (!end || section->address >= end + ALIGNMENT_BYTES) {
            add_range(ranges, start, end);
            start = section->address;
        }
        end = MAX(end, section->address + section->size);
    }
    add_range(ranges, start, end);
    add_named_ranges(ranges, image);
    return ranges;
}
