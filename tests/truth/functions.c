#include "functions.h"

#include <fcntl.h>
#include <gelf.h>
#include <glib.h>
#include <unistd.h>

static GArray *entries;
static GHashTable *addresses;

static int ascending(const void *left, const void *right)
{
    const uint32_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

static void add_symbols(Elf *elf, Elf_Scn *section, const GElf_Shdr *header, bool thumb_bit)
{
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; gelf_getsym(data, i, &symbol); i++) {
        GElf_Shdr home;
        if (!gelf_getshdr(elf_getscn(elf, symbol.st_shndx), &home) ||
            !(home.sh_flags & SHF_EXECINSTR))
            continue;
        bool typed = GELF_ST_TYPE(symbol.st_info) == STT_FUNC;
        bool global_label =
            GELF_ST_TYPE(symbol.st_info) == STT_NOTYPE && GELF_ST_BIND(symbol.st_info) != STB_LOCAL;
        uint32_t address = (uint32_t)symbol.st_value & ~(uint32_t)(typed && thumb_bit);
        if (typed || global_label)
            g_array_append_val(entries, address);
        g_hash_table_insert(addresses, g_strdup(elf_strptr(elf, header->sh_link, symbol.st_name)),
                            GUINT_TO_POINTER(address));
    }
}

bool functions_load(const char *path)
{
    entries = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    addresses = g_hash_table_new(g_str_hash, g_str_equal);
    elf_version(EV_CURRENT);
    int file = open(path, O_RDONLY);
    Elf *elf = elf_begin(file, ELF_C_READ, NULL);
    GElf_Ehdr identity;
    GElf_Shdr header;
    if (gelf_getehdr(elf, &identity))
        for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
            if (gelf_getshdr(section, &header) && header.sh_type == SHT_SYMTAB)
                add_symbols(elf, section, &header, identity.e_machine == EM_ARM);
    elf_end(elf);
    if (file >= 0)
        close(file);
    g_array_sort(entries, ascending);
    return entries->len > 0;
}

uint32_t functions_entry(uint32_t address)
{
    guint low = 0, high = entries->len;
    while (low < high) {
        guint middle = (low + high) / 2;
        if (g_array_index(entries, uint32_t, middle) <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? g_array_index(entries, uint32_t, low - 1) : 0;
}

uint32_t functions_named(const char *name)
{
    void *address;
    if (!g_hash_table_lookup_extended(addresses, name, NULL, &address))
        return NO_ADDRESS;
    return GPOINTER_TO_UINT(address);
}
