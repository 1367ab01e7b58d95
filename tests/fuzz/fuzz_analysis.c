/* Any ELF, and any bytes as the code and CFI of one, must give a table that is safe to search. */
#include "table/sites.h"
#include "table/table.h"

enum {
    BASE = 0x1000,
    SYMBOLS = 8,
    TEXT = 1,
    SYMTAB,
    NAMES,
    FRAME,
    ATTRIBUTES,
    SECTIONS = 6
};

static const char names[] = "\0.text\0.debug_frame\0.ARM.attributes\0f\0$d\0__gnu_thumb1_case_uqi";
static const char cortex_m[] = "A\x11\0\0\0aeabi\0\x01\x07\0\0\0\x07M";

typedef struct {
    Elf32_Ehdr header;
    Elf32_Shdr sections[SECTIONS];
    Elf32_Sym symbols[SYMBOLS + 1];
    char names[sizeof names], attributes[sizeof cortex_m];
} Skeleton;

/* The input is a CPU, the size of the CFI, two bytes for each symbol, the CFI and the code. */
static GBytes *wrap_in_elf(const uint8_t *data, size_t size)
{
    static const uint16_t machines[] = {EM_ARM, EM_ARM, EM_RISCV, EM_XTENSA};
    const uint32_t frame = sizeof(Skeleton) + 2 + 2 * SYMBOLS, cpu = data[0] % 4u;
    const uint32_t text = frame + data[1], text_size = (uint32_t)(sizeof(Skeleton) + size) - text;
    Skeleton elf = {
        .header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32, ELFDATA2LSB,
                               EV_CURRENT},
                   .e_type = ET_EXEC,
                   .e_machine = machines[cpu],
                   .e_version = EV_CURRENT,
                   .e_shoff = offsetof(Skeleton, sections),
                   .e_ehsize = sizeof elf.header,
                   .e_shentsize = sizeof *elf.sections,
                   .e_shnum = SECTIONS,
                   .e_shstrndx = NAMES},
        .sections = {
            [TEXT] = {1, SHT_PROGBITS, SHF_ALLOC | SHF_EXECINSTR, BASE, text, .sh_size = text_size},
            [SYMTAB] = {0, SHT_SYMTAB, 0, 0, offsetof(Skeleton, symbols), sizeof elf.symbols, NAMES,
                        .sh_entsize = sizeof *elf.symbols},
            [NAMES] = {0, SHT_STRTAB, 0, 0, offsetof(Skeleton, names), .sh_size = sizeof names},
            [FRAME] = {7, SHT_PROGBITS, 0, 0, frame, .sh_size = data[1]},
            [ATTRIBUTES] = {20, SHT_PROGBITS, 0, 0, offsetof(Skeleton, attributes),
                            .sh_size = cpu ? 0 : sizeof cortex_m},
        }};
    memcpy(elf.names, names, sizeof names);
    memcpy(elf.attributes, cortex_m, sizeof cortex_m);
    for (uint32_t i = 0, address = BASE; i < SYMBOLS; i++) {
        static const uint8_t name_offsets[] = {36, 36, 38, 41};
        uint8_t length = data[2 + 2 * i], kind = data[3 + 2 * i];
        elf.symbols[i + 1] =
            (Elf32_Sym){name_offsets[kind % 4],
                        address | (kind >> 2 & 1),
                        kind & 8 ? length : 0,
                        ELF32_ST_INFO(STB_LOCAL, kind & 16 ? STT_NOTYPE : STT_FUNC),
                        0,
                        TEXT};
        address += length;
    }
    elf.header.e_entry = data[0] & 4 ? elf.symbols[1].st_value : 0;
    GByteArray *bytes = g_byte_array_append(g_byte_array_new(), (const uint8_t *)&elf, sizeof elf);
    return g_byte_array_free_to_bytes(g_byte_array_append(bytes, data, (guint)size));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (size < 2 + 2 * SYMBOLS || size <= 2u + 2 * SYMBOLS + data[1])
        return 0;
    g_autoptr(GBytes) bytes =
        memcmp(data, ELFMAG, SELFMAG) ? wrap_in_elf(data, size) : g_bytes_new(data, size);
    g_autoptr(Image) image = image_from_bytes(bytes, "input", NULL);
    g_autoptr(Table) table = image ? table_build(image, NULL, NULL) : NULL;
    if (!table)
        return 0;

    g_autofree struct firmprof_table *exact = g_memdup2(table->packed, table->packed->used_bytes);
    unsigned shift = firmprof_cpu_shift(exact->cpu);
    for (unsigned i = 0; i < exact->region_count; i++) {
        struct firmprof_range code = firmprof_table_regions(exact)[i].code;
        for (uint64_t offset = 0; offset < code.size; offset += 1 + code.size / 256) {
            const struct firmprof_rule *rule =
                firmprof_table_find(exact, shift, code.start + (uint32_t)offset);
            g_assert_true(rule && rule->how != FIRMPROF_BASE_SP);
        }
        site_follows_call(image, exact->cpu, code.start + code.size, code.start);
        site_wakes_from_sleep(image, exact->cpu, code.start + code.size);
    }
    return 0;
}
