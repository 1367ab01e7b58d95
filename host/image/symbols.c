#include "image/symbols.h"

#include "image/spans.h"

/* A ROM function has no stated size: it is taken to end at the next symbol, or this far on. */
#define ROM_FUNCTION_BYTES 4096
/* A smaller absolute symbol is a size or an option, not an address. */
#define ROM_LOWEST_ADDRESS 0x10000

SymbolTable *symbols_new(void)
{
    SymbolTable *table = g_new0(SymbolTable, 1);
    table->entries = g_array_new(FALSE, FALSE, sizeof(SymbolEntry));
    table->functions = g_array_new(FALSE, FALSE, sizeof(Symbol));
    table->mappings = g_array_new(FALSE, FALSE, sizeof(Mapping));
    table->function_spans = spans_new();
    table->mapping_spans = spans_new();
    return table;
}

void symbols_free(SymbolTable *table)
{
    g_array_unref(table->entries);
    g_array_unref(table->functions);
    g_array_unref(table->mappings);
    g_array_unref(table->function_spans);
    g_array_unref(table->mapping_spans);
    g_clear_pointer(&table->by_name, g_hash_table_unref);
    g_free(table);
}

static Elf_Scn *section_of_type(Elf *elf, unsigned type, GElf_Shdr *header)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
        if (gelf_getshdr(section, header) && header->sh_type == type)
            return section;
    return NULL;
}

static bool is_mapping_name(const char *name)
{
    return name[0] == '$' && name[1] && strchr("atxd", name[1]) &&
           (!name[2] || name[2] == '.' || g_str_has_prefix(name, "$xrv"));
}

/* False for a symbol in a section that is not part of the running program. */
static bool place_entry(SymbolEntry *entry, Elf *elf, size_t section_index)
{
    GElf_Shdr header;
    size_t names;
    if (!gelf_getshdr(elf_getscn(elf, section_index), &header) || !(header.sh_flags & SHF_ALLOC) ||
        elf_getshdrstrndx(elf, &names))
        return false;
    entry->section = elf_strptr(elf, names, header.sh_name);
    entry->section_end = header.sh_addr + header.sh_size;
    entry->in_code = header.sh_flags & SHF_EXECINSTR && entry->symbol.address >= header.sh_addr;
    return entry->section != NULL;
}

void symbols_read(SymbolTable *table, Elf *elf, unsigned machine)
{
    GElf_Shdr header = {0};
    Elf_Data *wide_indices = elf_getdata(section_of_type(elf, SHT_SYMTAB_SHNDX, &header), NULL);
    Elf_Data *data = elf_getdata(section_of_type(elf, SHT_SYMTAB, &header), NULL);
    const char *source = NULL;
    GElf_Sym raw;
    Elf32_Word wide_index = 0;

    for (int i = 1; gelf_getsymshndx(data, wide_indices, i, &raw, &wide_index); i++) {
        const char *name = elf_strptr(elf, header.sh_link, raw.st_name);
        unsigned type = GELF_ST_TYPE(raw.st_info), binding = GELF_ST_BIND(raw.st_info);
        if (type == STT_FILE)
            source = name && *name ? name : NULL;
        bool typed = type == STT_FUNC || type == STT_GNU_IFUNC;
        if (!name || !*name || raw.st_shndx == SHN_UNDEF || g_str_has_prefix(name, ".L") ||
            !(typed || type == STT_NOTYPE || type == STT_OBJECT))
            continue;

        SymbolEntry entry = {
            .symbol = {name, binding == STB_LOCAL ? source : NULL, raw.st_value, raw.st_size,
                       .sized = raw.st_size != 0, .typed = typed, .local = binding == STB_LOCAL,
                       .absolute = raw.st_shndx == SHN_ABS},
            .weak = binding == STB_WEAK,
            .data = type == STT_OBJECT,
        };
        if (!entry.symbol.absolute &&
            !place_entry(&entry, elf, raw.st_shndx == SHN_XINDEX ? wide_index : raw.st_shndx))
            continue;
        if (typed && symbols_has_mode_bit(machine)) {
            entry.symbol.thumb = machine == EM_ARM && raw.st_value & 1;
            entry.symbol.address &= ~(uint64_t)1;
        }
        if (is_mapping_name(name)) {
            Mapping mapping = {raw.st_value, name[1]};
            if (mapping.address < entry.section_end)
                g_array_append_val(table->mappings, mapping);
            spans_add(table->mapping_spans, mapping.address, entry.section_end, (size_t)name[1]);
        } else {
            g_array_append_val(table->entries, entry);
        }
    }
}

static bool has_lower_case(const char *name)
{
    while (*name && !g_ascii_islower(*name))
        name++;
    return *name;
}

static bool may_be_function(const SymbolTable *table, const SymbolEntry *entry)
{
    const Symbol *symbol = &entry->symbol;
    if (symbol->absolute)
        return symbol->typed || (!entry->data && symbol->address >= ROM_LOWEST_ADDRESS &&
                                 has_lower_case(symbol->name));
    if (entry->data || symbol->address >= entry->section_end)
        return false;
    return symbol->typed || (entry->in_code && symbols_mapping_at(table, symbol->address) != 'd');
}

/* Among aliases: a real function before a label, then the name that the programmer defined. */
static int alias_rank(const SymbolEntry *entry)
{
    const Symbol *symbol = &entry->symbol;
    int underscores = (int)MIN(strspn(symbol->name, "_"), 3);
    return symbol->absolute << 7 | entry->data << 6 | !symbol->sized << 5 | !symbol->typed << 4 |
           entry->weak << 3 | symbol->local << 2 | underscores;
}

static int compare_entries(const void *left, const void *right)
{
    const SymbolEntry *a = *(const SymbolEntry *const *)left;
    const SymbolEntry *b = *(const SymbolEntry *const *)right;
    if (a->symbol.address != b->symbol.address)
        return a->symbol.address < b->symbol.address ? -1 : 1;
    int order = alias_rank(a) - alias_rank(b);
    return order ? order : strcmp(a->symbol.name, b->symbol.name);
}

static int compare_mappings(const void *left, const void *right)
{
    const Mapping *a = left, *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

/* The functions and the data objects that end them, by address, the best of each set of aliases. */
static GPtrArray *landmarks(const SymbolTable *table)
{
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (guint i = 0; i < table->entries->len; i++) {
        SymbolEntry *entry = &g_array_index(table->entries, SymbolEntry, i);
        if (may_be_function(table, entry) || (entry->data && entry->section))
            g_ptr_array_add(all, entry);
    }
    g_ptr_array_sort(all, compare_entries);

    GPtrArray *kept = g_ptr_array_new();
    uint64_t sized_end = 0, section_end = 0;
    const Symbol *last = NULL;
    for (guint i = 0; i < all->len; i++) {
        SymbolEntry *entry = all->pdata[i];
        const Symbol *symbol = &entry->symbol;
        bool inner_label = symbol->address < sized_end && !symbol->typed;
        if ((last && last->address == symbol->address) || inner_label ||
            (symbol->absolute && !symbol->typed && symbol->address < section_end))
            continue;
        sized_end = MAX(sized_end, symbol->address + symbol->size);
        section_end = MAX(section_end, entry->section_end);
        last = symbol;
        g_ptr_array_add(kept, entry);
    }
    return kept;
}

void symbols_index(SymbolTable *table)
{
    g_array_sort(table->mappings, compare_mappings);
    spans_index(table->mapping_spans);

    g_autoptr(GPtrArray) marks = landmarks(table);
    const Symbol *outer = NULL;
    for (guint i = 0; i < marks->len; i++) {
        const SymbolEntry *entry = marks->pdata[i];
        if (entry->data)
            continue;
        Symbol function = entry->symbol;
        if (function.sized) {
            outer = &entry->symbol;
        } else {
            uint64_t end =
                function.absolute ? function.address + ROM_FUNCTION_BYTES : entry->section_end;
            if (i + 1 < marks->len)
                end = MIN(end, ((const SymbolEntry *)marks->pdata[i + 1])->symbol.address);
            if (outer && function.address < outer->address + outer->size)
                end = MIN(end, outer->address + outer->size);
            function.size = end - function.address;
        }
        function.thumb |= symbols_mapping_at(table, function.address) == 't';
        spans_add(table->function_spans, function.address, function.address + function.size,
                  table->functions->len);
        g_array_append_val(table->functions, function);
    }
    spans_index(table->function_spans);
}

const Symbol *symbols_function_at(const SymbolTable *table, uint64_t address)
{
    const Span *span = spans_find(table->function_spans, address);
    return span ? &g_array_index(table->functions, Symbol, span->value) : NULL;
}

const Symbol *symbols_named(SymbolTable *table, const char *name)
{
    if (!table->by_name) {
        table->by_name = g_hash_table_new(g_str_hash, g_str_equal);
        for (guint i = 0; i < table->entries->len; i++) {
            Symbol *symbol = &g_array_index(table->entries, SymbolEntry, i).symbol;
            if (!symbol->local || !g_hash_table_contains(table->by_name, symbol->name))
                g_hash_table_insert(table->by_name, (char *)symbol->name, symbol);
        }
    }
    return g_hash_table_lookup(table->by_name, name);
}

char symbols_mapping_at(const SymbolTable *table, uint64_t address)
{
    const Span *span = spans_find(table->mapping_spans, address);
    return (char)(span ? span->value : 0);
}
