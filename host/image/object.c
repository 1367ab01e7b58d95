#include "image/object.h"

#include <libelf.h>

enum {
    CONSTANT = 1,
    SYMBOLS,
    STRINGS,
    SECTION_COUNT
};

/* The start of the file. The constant and the strings follow. */
typedef struct {
    Elf32_Ehdr header;
    Elf32_Shdr sections[SECTION_COUNT];
    Elf32_Sym symbols[2];
} Head;

static uint32_t add_string(GString *strings, const char *text)
{
    g_string_append_c(strings, '\0');
    uint32_t offset = (uint32_t)strings->len;
    g_string_append(strings, text);
    return offset;
}

static void set_byte_order(void *records, size_t size, Elf_Type type, unsigned encoding)
{
    Elf_Data data = {.d_buf = records, .d_type = type, .d_size = size, .d_version = EV_CURRENT};
    elf32_xlatetof(&data, &data, encoding);
}

GBytes *object_with_constant(const Image *like, const char *section, const char *symbol,
                             const void *bytes, uint32_t size)
{
    const uint8_t encoding = like->big_endian ? ELFDATA2MSB : ELFDATA2LSB;
    g_autoptr(GString) strings = g_string_new(NULL);
    Head head = {
        .header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS32, encoding,
                               EV_CURRENT},
                   .e_type = ET_REL,
                   .e_machine = (Elf32_Half)like->machine,
                   .e_version = EV_CURRENT,
                   .e_shoff = offsetof(Head, sections),
                   /* On Arm the other flags describe a linked image only. */
                   .e_flags = like->machine == EM_ARM ? like->flags & EF_ARM_EABIMASK : like->flags,
                   .e_ehsize = sizeof(Elf32_Ehdr),
                   .e_shentsize = sizeof(Elf32_Shdr),
                   .e_shnum = SECTION_COUNT,
                   .e_shstrndx = STRINGS},
    };
    head.symbols[1] = (Elf32_Sym){.st_name = add_string(strings, symbol),
                                  .st_size = size,
                                  .st_info = ELF32_ST_INFO(STB_GLOBAL, STT_OBJECT),
                                  .st_shndx = CONSTANT};
    head.sections[CONSTANT] = (Elf32_Shdr){.sh_name = add_string(strings, section),
                                           .sh_type = SHT_PROGBITS,
                                           .sh_flags = SHF_ALLOC,
                                           .sh_offset = sizeof head,
                                           .sh_size = size,
                                           .sh_addralign = 4};
    head.sections[SYMBOLS] = (Elf32_Shdr){.sh_name = add_string(strings, ".symtab"),
                                          .sh_type = SHT_SYMTAB,
                                          .sh_offset = offsetof(Head, symbols),
                                          .sh_size = sizeof head.symbols,
                                          .sh_link = STRINGS,
                                          .sh_info = 1,
                                          .sh_addralign = 4,
                                          .sh_entsize = sizeof(Elf32_Sym)};
    head.sections[STRINGS] = (Elf32_Shdr){.sh_name = add_string(strings, ".strtab"),
                                          .sh_type = SHT_STRTAB,
                                          .sh_offset = (uint32_t)sizeof head + size,
                                          .sh_addralign = 1};
    head.sections[STRINGS].sh_size = (uint32_t)strings->len + 1;

    set_byte_order(&head.header, sizeof head.header, ELF_T_EHDR, encoding);
    set_byte_order(head.sections, sizeof head.sections, ELF_T_SHDR, encoding);
    set_byte_order(head.symbols, sizeof head.symbols, ELF_T_SYM, encoding);

    GByteArray *file = g_byte_array_new();
    g_byte_array_append(file, (const uint8_t *)&head, sizeof head);
    g_byte_array_append(file, bytes, size);
    g_byte_array_append(file, (const uint8_t *)strings->str, (guint)strings->len + 1);
    return g_byte_array_free_to_bytes(file);
}
